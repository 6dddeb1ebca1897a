"""The command line. Commands import their work when they run, so that start-up is quick."""
