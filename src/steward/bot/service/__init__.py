"""What the surfaces share: conversations, delivery, feedback and the wiring."""
