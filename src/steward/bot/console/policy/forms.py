"""Between an entry of the policy, as its YAML parses, and the fields of its form."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

import yaml

from steward.core.documents import dump_yaml, parse_yaml
from steward.core.errors import ConfigError

_COMMA = re.compile("[,，、]")


@dataclass(frozen=True)
class Field:
    show: Callable[[Any], str]
    read: Callable[[str, str], Any]  # from its text and its name


@dataclass(frozen=True)
class Rows:
    """A list of entries. One that has only its first key may be written as just that value."""

    fields: Mapping[str, Field]
    has_short_form: bool = False

    def entries(self, value: Any) -> list[Any]:
        first = next(iter(self.fields))
        return [item if isinstance(item, dict) else {first: item} for item in _listed(value)]


Form = Mapping[str, Field | Rows]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _show_names(value: Any) -> str:
    def quoted(name: str) -> str:
        text = io.StringIO()
        csv.writer(text).writerow([name])
        return text.getvalue().rstrip("\r\n")

    return ", ".join(quoted(str(name)) for name in _listed(value))


def _read_names(text: str, field: str) -> list[str]:
    try:
        rows = list(csv.reader(text.splitlines(), skipinitialspace=True))
    except csv.Error as error:
        raise ConfigError(f"{field}: {error}. Part the names with commas.") from error
    return [name.strip() for row in rows for name in row if name.strip()]


def _read_yaml(text: str, field: str) -> Any:
    value = parse_yaml(text, field)
    if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.CSafeLoader)):
        raise ConfigError(f"{field}: write the value out, without a YAML alias.")
    return value


def _read_attributes(text: str, field: str) -> Any:
    """As in the other fields, commas part values, unless the value is in quotes."""
    attributes = _read_yaml(text, field)
    if not isinstance(attributes, dict):
        return attributes  # validation says what is wrong with it
    written: Any = yaml.compose(text, yaml.CSafeLoader)
    for name, (_, node) in zip(list(attributes), written.value, strict=False):
        if isinstance(node, yaml.ScalarNode) and not node.style and _COMMA.search(node.value):
            attributes[name] = _read_yaml(f"[{_COMMA.sub(', ', node.value)}]", f"{field}.{name}")
    return attributes


def _show_attributes(attributes: dict[Any, Any]) -> str:
    """One to a line, with quotes around a single value that holds a comma."""
    lines = []
    for name, value in attributes.items():
        node: Any = yaml.compose(_show_pairs({name: value}), yaml.CSafeLoader)
        if isinstance(value, str) and _COMMA.search(value):
            node.value[0][1].style = '"'
        lines.append(yaml.serialize(node, Dumper=yaml.CSafeDumper, allow_unicode=True))
    return "".join(lines)


def _show_pairs(value: dict[Any, Any]) -> str:
    """One to a line. The list, dropped again, keeps YAML from putting braces around them all."""
    return dump_yaml({**value, None: []}).rpartition("null: []")[0]


TEXT = Field(str, lambda text, _: text)
NAMES = Field(_show_names, _read_names)
TICKED = Field(lambda value: _show_names(sorted(_listed(value))), _read_names)
PAIRS = Field(_show_pairs, _read_yaml)
ATTRIBUTES = Field(_show_attributes, _read_attributes)
NUMBER = Field(str, _read_yaml)
FLAG = Field(lambda value: "on" if value is True else "", lambda *_: True)
CLEAR = Field(lambda value: "on" if value == "clear" else "", lambda *_: "clear")

_HOLDER: Form = {"roles": Rows({"role": TEXT, "expires": TEXT}, True), "attributes": ATTRIBUTES}
FORMS: dict[str, Form] = {
    "users": {**_HOLDER, "aliases": NAMES, "duties": TICKED},
    "groups": {**_HOLDER, "duties": TICKED},
    "channels": _HOLDER,
    "roles": {
        "description": TEXT,
        "inherits": NAMES,
        "grants": Rows(
            {
                "tables": NAMES,
                "rows": TEXT,
                "follows": TEXT,
                "via": NAMES,
                "columns": PAIRS,
                "pii": CLEAR,
                "expires": TEXT,
            }
        ),
        "deny": Rows({"tables": NAMES, "columns": NAMES}),
        "download": FLAG,
        "agents": FLAG,
        "agent_rows_per_day": NUMBER,
        "metrics_only": FLAG,
        "min_group_size": NUMBER,
    },
}


def values_of(form: Form, entry: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    """By each field's name, such as `grants.0.rows`. Every list ends in a blank row."""
    values: dict[str, str] = {}
    for name, field in form.items():
        value = entry.get(name)
        if isinstance(field, Rows):
            rows: list[Any] = [*field.entries(value), {}]
            for at, row in enumerate(rows):
                values |= values_of(field.fields, row, f"{name}.{at}.")
        else:
            values[prefix + name] = "" if value is None else field.show(value).strip()
    return values


def rows_in(values: Mapping[str, str], name: str, first: str) -> Iterator[str]:
    """The prefix of each row of a list."""
    return takewhile(lambda row: row + first in values, (f"{name}.{at}." for at in count()))


def edited(
    form: Form, entry: Mapping[str, Any], sent: Mapping[str, str], prefix: str = ""
) -> dict[str, Any]:
    """A field that was not touched stays as it was written."""
    shown, new = values_of(form, entry, prefix), dict(entry)
    for name, field in form.items():
        if isinstance(field, Rows):
            old = field.entries(entry.get(name))
            value = _edited_rows(name, field, old, sent)
            if field.entries(value) == old:
                continue
        elif (text := sent.get(prefix + name, "")) == shown[prefix + name]:
            continue
        else:
            value = field.read(text, name) if text else []
        new[name] = value
        if value == []:
            del new[name]
    return new


def _edited_rows(name: str, rows: Rows, old: list[Any], sent: Mapping[str, str]) -> list[Any]:
    first, kept = next(iter(rows.fields)), []
    for at, prefix in enumerate(rows_in(sent, name, first)):
        row = edited(rows.fields, old[at] if at < len(old) else {}, sent, prefix)
        if row and not sent.get(f"{prefix}remove"):
            kept.append(row[first] if rows.has_short_form and list(row) == [first] else row)
    return kept
