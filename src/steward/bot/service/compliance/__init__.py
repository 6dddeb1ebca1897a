"""What compliance reviewers do with the audit log, in the console and at the terminal."""
