"""The agent's one way to the gateway, and the checks around each query."""
