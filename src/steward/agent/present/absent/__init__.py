"""What an answer says of things that have no row in the snapshot that it reads."""
