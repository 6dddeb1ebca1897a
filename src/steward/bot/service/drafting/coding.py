"""What the values of a column stand for: statuses, codes with their words, and flags."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import ends_in, has, is_one_of, without
from steward.catalog.disclosure import Disclosure
from steward.catalog.model import Column, ColumnRef

MAX_CODES = 30
_PAIR = re.compile(
    r"['\"]?(\w{1,8})['\"]?\s*(?:=>?|:| - | means )\s*([^\W\d][\w /-]*?)\s*(?=[,;.|)]|$)"
)


@dataclass(frozen=True)
class Coding:
    column: Column
    labels: dict[sql.Value, str]  # by the value as it is stored

    def test(self, words: str | Iterable[str]) -> exp.Expr | None:
        """Returns the condition for the values that mean one of the words, if there are any."""
        values = [value for value, label in self.labels.items() if is_one_of(label, words)]
        return sql.among(sql.column(self.column.name), values) if values else None

    def without(self, words: str) -> list[exp.Expr]:
        """Returns the condition that leaves out those values, if there are any."""
        test, is_empty = self.test(words), sql.column(self.column.name).is_(exp.null())
        return [exp.or_(is_empty, exp.not_(test))] if test else []


_KNOWN: WeakKeyDictionary[Thing, list[Coding]] = WeakKeyDictionary()


def codings(thing: Thing) -> list[Coding]:
    """Returns the columns that have few values, each with the words for them."""
    if thing not in _KNOWN:
        columns = (c for c in thing.columns if c.role in ("dimension", "key") and not c.pii)
        _KNOWN[thing] = [Coding(c, labels) for c in columns if (labels := _labels(thing, c))]
    return _KNOWN[thing]


def status_of(thing: Thing) -> Coding | None:
    """Returns the column that says how things stand with a row, if just one does."""
    found = [c for c in codings(thing) if is_one_of(thing.subject(c.column, "code"), "status")]
    found = found or [c for c in codings(thing) if has(thing.words(c.column), ["status"])]
    return found[0] if len(found) == 1 else None


def flags(thing: Thing) -> dict[str, exp.Expr]:
    """Returns the condition under which each yes-or-no column holds, by what it says."""
    found: dict[str, exp.Expr] = {}
    for column in thing.with_role("dimension"):
        name, field = without(thing.words(column), "flag"), sql.column(column.name)
        if column.kind == "boolean":
            found[name] = field
        elif column.kind == "integer" and name != thing.words(column):
            found[name] = field.eq(1)
        elif (values := _values(thing, column)) and sorted(v[:1].lower() for v in values) == [
            *"ny"
        ]:
            found[name] = sql.among(field, [max(values, key=str.lower)])
    return found


def _labels(thing: Thing, column: Column) -> dict[sql.Value, str]:
    if thing.whole.key == (column.name,) or column.name == thing.whole.label:
        return {}
    values = _values(thing, column)
    own: dict[sql.Value, str] = {value: value for value in values}
    named = (
        each for each in thing.ground.view.dimensions() if each.column == (thing.name, column.name)
    )
    # A code is a short value: a longer one says what it means itself.
    given = {
        v: n[0] for each in named for v, n in each.values.items() if v in own and len(v) < 3 and n
    }
    return own | (_looked_up(thing, column) or _commented(thing, column, values)) | given


def _values(thing: Thing, column: Column) -> list[str]:
    if column.kind != "text":
        return []
    values = thing.ground.view.some_values(ColumnRef(thing.name, column.name), MAX_CODES + 1)
    return values if len(values) <= MAX_CODES else []


def _looked_up(thing: Thing, column: Column) -> dict[sql.Value, str]:
    """Returns the words of a lookup table for a status's codes."""
    if not ends_in(without(thing.words(column), "code"), "status"):
        return {}
    for join, lookup in thing.parents:
        label = lookup.whole.label
        if join.many_columns == (column.name,) and label and lookup.sees(label):
            pair = sql.column(join.one_columns[0]), sql.column(label)
            query = sql.select(lookup.whole, *pair).order_by(sql.exact(pair[0]))
            rows = thing.ground.rows(query.limit(MAX_CODES + 1))
            codes = {code: str(text) for code, text in rows if isinstance(code, str | int) and text}
            return codes if len(rows) <= MAX_CODES else {}
    return {}


def _commented(thing: Thing, column: Column, values: list[str]) -> dict[sql.Value, str]:
    """Returns the words that a comment such as `A = active, C = closed` gives."""
    ground = thing.ground
    if not (column.description and ground.view.visibility.sees_all_rows(thing.name)):
        return {}
    comment = Disclosure(ground.catalog, ground.view).column(thing.whole, column).description
    pairs = dict(_PAIR.findall(comment))
    labels: dict[sql.Value, str] = {code: pairs[code] for code in values if code in pairs}
    if column.kind == "integer":
        labels = {int(code): label for code, label in pairs.items() if code.isdecimal()}
    return labels if len(labels) > 1 else {}
