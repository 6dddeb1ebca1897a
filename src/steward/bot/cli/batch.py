"""Reads the JSON Lines of a `--batch` option."""

import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from steward.core.errors import ConfigError


def read_batch(path: Path, line_format: str) -> Iterator[tuple[int, dict[str, Any] | ConfigError]]:
    """Yields each line's number, with its object or the reason why it has none.

    A bad line gets an answer of its own, so that answers stay in step with lines. `-` is standard
    input.
    """
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip():
                    yield number, _object_in(line, number, line_format)
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}. Check --batch.") from None


def _object_in(line: bytes, number: int, line_format: str) -> dict[str, Any] | ConfigError:
    try:
        entry = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return ConfigError(f"Line {number} is not JSON in UTF-8. Write it as {line_format}.")
    return entry if isinstance(entry, dict) else {}
