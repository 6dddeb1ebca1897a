"""What people have taught Steward."""
