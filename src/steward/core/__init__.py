"""Settings, the state database, logging and the model client."""
