"""The replies with which `present/empty.py` explains masked values and empty windows."""
