"""Draws a chart in this process, so that no outside service sees its data."""

import re
import struct
from typing import Any

LONGEST_SIDE = 1024  # Teams refuses a larger picture
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render_png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    spec = _drawable(spec)
    draft = vl_convert.vegalite_to_png(spec, allowed_base_urls=[])
    width, height = struct.unpack(">II", draft[16:24])
    scale = min(2, (LONGEST_SIDE - 1) / max(width, height))
    return vl_convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[])


def render_svg(spec: dict[str, Any]) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(_drawable(spec), allowed_base_urls=[])


def _drawable(part: Any) -> Any:
    """The renderer aborts the process on text that is not XML."""
    if isinstance(part, str):
        return _NOT_XML.sub("\ufffd", part)
    if isinstance(part, dict):
        return {_drawable(key): _drawable(value) for key, value in part.items()}
    return list(map(_drawable, part)) if isinstance(part, list | tuple) else part
