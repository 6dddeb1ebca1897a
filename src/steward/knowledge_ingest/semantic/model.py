"""A semantic model as its file has it, in terms that Snowflake's YAML and Apache Ossie share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from steward.knowledge_ingest.imported import Entry

FieldKind = Literal["dimension", "time", "fact", "filter"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    name: str
    words: Entry = field(default_factory=dict)  # its description and synonyms
    # Others may name it, but it is not imported: it is private, or its entry is known already.
    is_passed_over: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Expression(Part):
    sql: str  # empty if the file has it in no dialect of SQL
    dialect: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Field(Expression):
    kind: FieldKind
    aggregation: str = ""  # it is also a metric, by this function


@dataclass(frozen=True)
class SortKey:
    """A dimension by which a metric takes only the rows that sort last."""

    table: str
    field: str
    descending: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric(Expression):
    table: str = ""
    hidden: bool = False
    last_by: tuple[SortKey, ...] = ()
    using: tuple[str, ...] = ()  # the relationships that it takes, where there are several ways


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Part):
    """A logical table."""

    place: tuple[str, ...]  # database, schema and table, or the last of those. Empty for a query
    key: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()

    def field(self, name: str) -> Field | None:
        return named((each for each in self.fields if each.kind != "filter"), name)


@dataclass(frozen=True, eq=False, kw_only=True)
class Relationship(Part):
    many: str
    one: str
    pairs: tuple[tuple[str, str], ...]  # the fields that are equal
    one_to_one: bool = False
    dated_by: str = ""  # the field of `many` at which a row of `one` must hold
    valid: tuple[str, ...] = ()  # the fields at which that row starts and ends
    is_supported: bool = True


@dataclass(frozen=True, eq=False, kw_only=True)
class VerifiedQuery(Expression):
    """Its synonym is the question that it answers."""


@dataclass(frozen=True)
class Model:
    name: str
    datasets: tuple[Dataset, ...]
    relationships: tuple[Relationship, ...] = ()
    metrics: tuple[Metric, ...] = ()
    queries: tuple[VerifiedQuery, ...] = ()
    unread: tuple[str, ...] = ()  # a sentence for each other part of the file


P = TypeVar("P", bound=Part)


def named(parts: Iterable[P], name: str) -> P | None:
    return next((part for part in parts if part.name.lower() == name.lower()), None)


def words(description: Any, synonyms: Any) -> Entry:
    given = [synonyms] if isinstance(synonyms, str) else synonyms or ()
    names = [str(name).strip() for name in given if str(name).strip()]
    return {"description": str(description or "").strip(), "synonyms": names}
