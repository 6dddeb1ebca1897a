from tests.support.console import browser  # noqa: F401
