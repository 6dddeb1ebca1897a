"""One small driver per engine. Only the gateway executes through them."""
