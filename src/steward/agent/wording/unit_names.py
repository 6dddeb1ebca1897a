"""Writes a unit after a figure."""

from inflection import singularize

from steward.agent.tasks.answer import Language
from steward.catalog.units import unit_named


def with_unit(figure: str, name: str, language: Language) -> str:
    """Returns such as "1 hour", "2.5 kg" or "12%"."""
    unit = unit_named(name)
    if unit and (sign := (language == "zh" and unit.zh) or unit.symbol):
        return f"{figure}{sign}" if sign == "%" else f"{figure} {sign}"
    return f"{figure} {singularize(name) if figure == '1' else name}"
