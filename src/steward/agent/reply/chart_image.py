"""Draws a chart in this process, so that no outside service sees its data."""

import struct
from typing import Any

LONGEST_SIDE = 1024  # Teams refuses a larger picture


def render_png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    draft = vl_convert.vegalite_to_png(spec, allowed_base_urls=[])
    width, height = struct.unpack(">II", draft[16:24])
    scale = min(2, (LONGEST_SIDE - 1) / max(width, height))
    return vl_convert.vegalite_to_png(spec, scale=scale, allowed_base_urls=[])
