"""Draws a chart in this process, so that no outside service sees its data."""

from typing import Any


def render_png(spec: dict[str, Any]) -> bytes:
    import vl_convert

    return vl_convert.vegalite_to_png(spec, scale=2, allowed_base_urls=[])
