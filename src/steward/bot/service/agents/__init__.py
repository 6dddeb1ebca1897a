"""What outside agents can call, whether over MCP or REST."""
