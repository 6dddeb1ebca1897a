"""The process that serves Slack and Teams."""
