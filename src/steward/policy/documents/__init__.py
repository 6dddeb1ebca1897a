"""Who may read which document."""
