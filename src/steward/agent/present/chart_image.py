"""Draws a chart in this process, so that no outside service sees its data."""

import re
from typing import Any
from xml.etree import ElementTree

LONGEST_SIDE = 1024  # Teams refuses a larger picture
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def render_png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    drawing = render_svg(spec)
    size = ElementTree.fromstring(drawing).attrib
    longest = max(float(size["width"]), float(size["height"]))
    return vl_convert.svg_to_png(drawing, scale=min(2, (LONGEST_SIDE - 1) / longest))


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
