from tests.support.console import browser  # noqa: F401
from tests.support.console_pages import office_files, open_console  # noqa: F401
