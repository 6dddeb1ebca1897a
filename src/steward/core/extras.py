"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from steward.core.errors import ConfigError


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an extra, so that a missing one says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConfigError(f'{feature} needs an extra: pip install ".[{extra}]"') from error
