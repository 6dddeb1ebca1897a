"""A draft as a catalog file."""

from typing import Any

import yaml

from steward.catalog.findings import Entries
from steward.catalog.layers import is_removal, laid, spelling_in
from steward.core.documents import parse_yaml
from steward.policy.admin.rewriting import rewritten

_HEADER = """\
# Accepted in `steward catalog draft`. It is yours to edit: a later draft keeps what you write.
"""
_WIDTH, _NEVER = 100, 1_000_000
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
    for section in {"metrics", "dimensions"} & set(new):
        new[section] = {name: e for name, e in new[section].items() if not is_removal(e)}
    new = {key: value for key, value in new.items() if value != {}}
    text = rewritten(text, new) if old and text != _written(old) else _written(new)
    parse_yaml(text, source)  # a file that cannot be read would stop the whole catalog
    return text


def _written(document: Entries) -> str:
    others = {key: value for key, value in document.items() if key not in _SECTIONS}
    parts = [_HEADER]
    parts += ["".join(map(_entry, others.items()))] if others else []
    for section, comment in _SECTIONS.items():
        if content := document.get(section):
            if section == "joins":
                lines = [f"  - {_flow(join)}\n" for join in content]
            else:
                lines = [_entry(each, "  ") for each in content.items()]
            parts.append(f"# {comment}\n{section}:\n{''.join(lines)}")
    return "\n".join(parts)


def _entry(named: tuple[str, Any], indent: str = "") -> str:
    """Returns an entry in one line, or in two if its words or its answers would make that long."""
    name, entry = named
    line = f"{indent}{_flow({name: entry})[1:-1]}"
    last = next((k for k in ("settled", "synonyms") if isinstance(entry, dict) and k in entry), "")
    if len(line) > _WIDTH and last and len(entry) > 1:
        first = _flow({name: {key: value for key, value in entry.items() if key != last}})
        line = f"{indent}{first[1:-2]},\n{indent}  {_flow({last: entry[last]})[1:]}"
    return f"{line}\n"


def _flow(value: Any) -> str:
    text = yaml.dump(
        _unshared(value),
        Dumper=_Dumper,
        width=_NEVER,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=True,
    )
    return text.strip()


class _Dumper(yaml.SafeDumper):
    """Uses double quotes, so that the quotes in SQL are not doubled and a text keeps to a line."""

    def choose_scalar_style(self) -> str:
        return str(super().choose_scalar_style()).replace("'", '"')


def _unshared(value: Any) -> Any:
    """Returns a copy in which no list occurs twice, which would be written as an alias."""
    if isinstance(value, dict):
        return {key: _unshared(each) for key, each in value.items()}
    return list(map(_unshared, value)) if isinstance(value, list) else value
