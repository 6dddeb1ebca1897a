"""The surfaces people use, and the service that they share."""
