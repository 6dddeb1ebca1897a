"""What Slack and Teams share. An adapter needs only `events`, `replies` and `platform`."""
