"""A draft as a catalog file."""

from typing import Any

import yaml

from steward.catalog.findings import Entries
from steward.catalog.layers import laid, spelling_in
from steward.core.documents import dump_yaml, parse_yaml
from steward.policy.admin.rewriting import rewritten

_HEADER = """\
# Accepted in `steward catalog draft`. It is yours to edit: a later draft only adds to it.
"""
_SECTIONS = {
    "metrics": "The figures, by the names that people use.",
    "dimensions": "What to split them by. `values` has other words for stored values.",
    "joins": "The ways to a table that has several.",
    "tables": (
        "What was settled about each table. `default_filter` keeps the rows that count.\n"
        "# Delete a name from `settled` to be asked or offered it again."
    ),
}


def combined(*parts: Entries) -> Entries:
    """Returns the parts of a catalog file as one. A later one adds to an entry or replaces it."""
    whole: Entries = {}
    for section, content in (item for part in parts for item in part.items()):
        if section == "joins":
            ends = [(join["many"], join["one"]) for join in content]
            kept = (j for j in whole.get(section) or () if (j["many"], j["one"]) not in ends)
            whole[section] = [*kept, *content]
        elif section in _SECTIONS:
            entries = whole.setdefault(section, {})
            for name, entry in (content or {}).items():
                name = spelling_in(entries, name)
                entries[name] = laid(section, entries.get(name), entry)
        else:
            whole[section] = content
    return whole


def with_entries(text: str, entries: Entries, source: str) -> str:
    """Returns the file's text with these entries too. What a person typed in it stays."""
    old = parse_yaml(text, source) or {}
    new = combined(old, entries)
    return rewritten(text, new) if old and text != _written(old) else _written(new)


def _written(document: Entries) -> str:
    others = {key: value for key, value in document.items() if key not in _SECTIONS}
    parts = [_HEADER]
    parts += [yaml.safe_dump(others, sort_keys=False, allow_unicode=True)] if others else []
    for section, comment in _SECTIONS.items():
        if content := document.get(section):
            parts.append(f"# {comment}\n{dump_yaml({section: _unshared(content)})}")
    return "\n".join(parts)


def _unshared(value: Any) -> Any:
    """Returns a copy in which no list occurs twice, which would be written as an alias."""
    if isinstance(value, dict):
        return {key: _unshared(each) for key, each in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value
