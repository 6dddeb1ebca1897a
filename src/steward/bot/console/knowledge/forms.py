"""The forms for a metric, a dimension, a join and a table's filters: their fields, and the edit."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import yaml

from steward.catalog.edits import Entries
from steward.catalog.model import Join
from steward.core.documents import parse_yaml
from steward.core.errors import ConfigError

Kind = Literal["metric", "dimension", "join", "filter"]
Values = Mapping[str, str]
MORE = "more"  # the field for the keys that have none of their own


class Field(NamedTuple):
    key: str
    label: str
    hint: str = ""
    # lines and names are lists: one to a line, and with commas between. yaml is a mapping.
    form: Literal["line", "text", "lines", "names", "yaml", "check"] = "line"


class _Dumper(yaml.SafeDumper):
    """Writes lists in brackets, since a dash in a diff looks like a line that is removed."""

    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> Any:
        return super().represent_sequence(tag, sequence, flow_style=True)


_WORDS = (
    Field("description", "Description", form="text"),
    Field("synonyms", "Also called", "One a line.", "lines"),
)
FIELDS: dict[Kind, tuple[Field, ...]] = {
    "metric": (
        Field("table", "Table"),
        Field("sql", "Computed as", "An aggregate, such as sum(amount) or count(*).", "text"),
        Field("filter", "Over rows where", "A condition. Leave it empty for all rows.", "text"),
        Field("time", "Dated by", "A date column."),
        Field(
            "formula", "Or a formula", "Over other metrics, such as a / b, instead of the above."
        ),
        Field("format", "Shown as", "number, currency or percent."),
        *_WORDS,
        Field(MORE, "Other keys", "As in a catalog file, such as over_time: last.", "yaml"),
    ),
    "dimension": (
        Field("sql", "Computed as", "table.column, or an expression such as a CASE.", "text"),
        *_WORDS,
        Field("values", "Other names for values", "One value a line, as in N: [North].", "yaml"),
        Field(MORE, "Other keys", "As in a catalog file.", "yaml"),
    ),
    "join": (
        Field("many", "From", "table.column. For a compound key, put commas between.", "names"),
        Field("one", "To", "The table.column in which each value has one row.", "names"),
        Field("as", "Role", "Its name, where several joins lead to one table."),
        Field("valid", "Valid between", "For a table of versions: its start and end.", "names"),
        Field("one_to_one", "Both sides are unique", form="check"),
    ),
    "filter": (
        Field("mandatory_filter", "Always filter", "The only rows that answers may use.", "text"),
        Field("filter_carries", "It also leaves out rows that join to the others", form="check"),
        Field(
            "default_filter",
            "Filter by default",
            "The rows that figures from its columns count, unless a question is about what it "
            "tests. It does not apply to metrics.",
            "text",
        ),
    ),
}


def values_of(kind: Kind, body: Entries) -> dict[str, str]:
    """Returns the text of each field, for an entry as a file has it."""
    own = {field.key for field in FIELDS[kind]}
    body = {**body, MORE: {key: value for key, value in body.items() if key not in own}}
    return {field.key: _text(field, body.get(field.key)) for field in FIELDS[kind]}


def body_of(kind: Kind, values: Values) -> Entries:
    """Undoes `values_of`. An empty field gives no key."""
    body = {f.key: _value(f, values[f.key]) for f in FIELDS[kind] if values.get(f.key)}
    more = body.pop(MORE, {})
    for key in more:
        if key == "removed" or any(field.key == key for field in FIELDS[kind]):
            raise ConfigError(f"Other keys: '{key}' has a place of its own in this form.")
    return {**body, **more}


def join_body(join: Join) -> Entries:
    """Returns the join as a file would have it."""
    body = {
        "many": [f"{join.many}.{name}" for name in join.many_columns],
        "one": [f"{join.one}.{name}" for name in join.one_columns],
        "as": join.role,
        "valid": list(join.valid or ()),
        "default": join.default,
    }
    return {key: value for key, value in body.items() if value}


def join_name(body: Entries) -> str:
    return ">".join("+".join(body.get(side, ())) for side in ("many", "one"))


def _text(field: Field, value: Any) -> str:
    if not value:
        return ""
    match field.form:
        case "lines" | "names":
            names = [value] if isinstance(value, str) else value
            return ("\n" if field.form == "lines" else ", ").join(names)
        case "yaml":
            return as_yaml(value).strip()
        case "check":
            return "on"
    return str(value).strip()


def as_yaml(body: Entries) -> str:
    """Returns YAML with one key to a line, and no text for no keys."""
    if not body:
        return ""
    return yaml.dump(body, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1_000)


def _value(field: Field, text: str) -> Any:
    match field.form:
        case "lines" | "names":
            parts = text.splitlines() if field.form == "lines" else text.split(",")
            return list(filter(None, map(str.strip, parts)))
        case "yaml":
            if not isinstance(found := parse_yaml(text, field.label) or {}, dict):
                raise ConfigError(f"{field.label}: write one `key: value` to a line.")
            return found
        case "check":
            return True
    return text
