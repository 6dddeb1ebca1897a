"""Makes a chart safe to hand to the renderer, which aborts the process on text that is not XML."""

import re
from typing import Any

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def drawable(part: Any) -> Any:
    if isinstance(part, str):
        return _NOT_XML.sub("\ufffd", part)
    if isinstance(part, dict):
        return {drawable(key): drawable(value) for key, value in part.items()}
    return list(map(drawable, part)) if isinstance(part, list | tuple) else part
