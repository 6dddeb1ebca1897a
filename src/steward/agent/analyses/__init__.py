"""The tasks that only read data. Each is a folder, and one line of `registry.py`."""
