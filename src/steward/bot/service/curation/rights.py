"""Keeps an edit within what its author sees. What is hidden from them looks unknown."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import sqlglot
from sqlglot import exp

from steward.catalog.disclosure import Disclosure
from steward.catalog.edits import Collision, StillNeeded
from steward.catalog.entries import Latest
from steward.catalog.layers import REMOVED, WORDS, Entries, Key, is_removal, is_whole, key_of, laid
from steward.catalog.merge import ANNOTATIONS, merge
from steward.catalog.model import ColumnRef, Dimension, Join, Metric, Table
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import resolve_dimensions, resolve_metrics
from steward.catalog.resolve_tables import annotate_tables
from steward.catalog.routes import routes_from
from steward.catalog.snapshot import Snapshot
from steward.catalog.unsaved import Unsaved
from steward.catalog.view import CatalogView
from steward.catalog.written import Written
from steward.core.errors import ConfigError
from steward.policy.access import Access
from steward.policy.admin.catalog_edits import shape_of

SECTIONS = ("tables", "joins", "metrics", "dimensions")
NAMED = ("metrics", "dimensions")
# Someone may see an entry, and not what these keys name.
_NAMING_OTHERS = ("factors", "explain_by", "target", "also")


class BeyondAccess(ConfigError):
    def __init__(self) -> None:
        super().__init__(
            "This change involves data that you do not see in full. Ask a steward who does."
        )


class Rights:
    def __init__(self, access: Access) -> None:
        self._access = access
        self.view = CatalogView(access.catalog, access)
        self.told = Disclosure(access.catalog, self.view)
        self._sees_everything = self.view.sees_everything()

    def check_names(self, given: list[Written], current: Mapping[Key, Entries]) -> None:
        """Resolves the edit among only what they see, so that no error names or confirms more.

        `current` has the metrics and dimensions as they are written.
        """
        if self._sees_everything:
            return
        if any(each.section not in SECTIONS for each in given):
            raise BeyondAccess
        seen = {
            key: {name: value for name, value in body.items() if name not in _NAMING_OTHERS}
            for key, body in current.items()
            if self._sees_named(*key)
        }
        checked = [each for each in given if each.section not in NAMED]
        for each in (each for each in given if each.section in NAMED):
            key, body = (each.section, each.name.lower()), json.loads(each.body)
            if key not in seen and (is_removal(body) or not is_whole(each.section, body)):
                raise ConfigError(f"The catalog has no {each.section[:-1]} '{each.name}'.")
            if WORDS.issuperset(body):
                continue
            if key in seen and (entry := _entry_of(self._access.catalog, each)):
                self.check_entry(self._access.catalog, entry)
            # What the entry has already of those keys is kept, whatever it names.
            was = current[key] if key in seen else {}
            new = {k: v for k, v in body.items() if k not in _NAMING_OTHERS or v != was.get(k)}
            seen[key] = laid(each.section, seen.get(key), new)
            checked.append(each)
        rows = [each for each in given if each.section not in NAMED]
        rows = [each._replace(body=_without_removal(each.body)) for each in rows]
        rows += (Written(ANNOTATIONS, *key, json.dumps(body)) for key, body in seen.items())
        merged = merge(rows, Path(), forgiving=True)
        tables = _SeenTables(self.view, self._access.catalog)
        names = Names(tables, self.view.dialect)
        touched = filter(None, (self.view.table(n) for each in given for n in each.tables()))
        joined = {table.name: table for table in touched}
        for name, table in annotate_tables(merged, joined, names).items():
            # The joins that it had are kept, since only the edit's were resolved here.
            tables.changed[name] = table.model_copy(
                update={"joins": tuple(dict.fromkeys((*joined[name].joins, *table.joins)))}
            )
        names = Names(tables, self.view.dialect)
        resolve_metrics(merged, names, resolve_dimensions(merged, names))
        places = tuple(
            f"{e.file}: {e.section}.{e.name}{end}".lower() for e in checked for end in ".:"
        )
        if mistakes := [text for text in merged.skipped if text.lower().startswith(places)]:
            raise ConfigError(mistakes[0].partition(": ")[2])

    def check_change(self, given: list[Written], before: Snapshot, after: Unsaved) -> None:
        """They have to see in clear all that the changed definitions read, before and after."""
        self._check_today(after)
        for catalog, other in ((before, after), (after, before)):
            for name in after.changed("table"):
                self._check_table(_table(catalog, name), _table(other, name))
            for each in (each for each in given if each.section in NAMED):
                entry = _entry_of(catalog, each)
                if entry and not WORDS.issuperset(json.loads(each.body)):
                    self.check_entry(catalog, entry)

    def check_entry(self, catalog: Snapshot, entry: Metric | Dimension) -> None:
        """They have to see in clear all that it reads."""
        self.require(*entry.reads)
        for tree in _trees_of(entry, catalog):
            if not tree.find(exp.Query):
                self.require(*_columns_in(tree))
            elif not self._sees_everything:  # what a subquery reads is known only when it runs
                raise BeyondAccess
        if isinstance(entry, Dimension):
            self.require(*entry.also)
            return
        self._require_rows(*filter(None, [entry.table]))
        for part in filter(None, map(catalog.metric, (*entry.parts, *entry.needs))):
            self.check_entry(catalog, part)

    def unreadable(self, entry: Metric | Dimension, body: Entries) -> Entries:
        """Returns the keys of an entry that name or quote something hidden from them."""
        view, held = self.view, {}
        for key, value in body.items():
            texts = [value] if isinstance(value, str) else value
            if key in ("description", "pitfalls"):
                is_read = self.told.allows(texts)
            elif key == "values":
                is_read = all(self._access.sees_all_rows(read.table) for read in entry.reads)
            elif key in ("factors", "target", "explain_by"):
                is_read = all(
                    map(view.dimension if key == "explain_by" else view.metric, texts or ())
                )
            else:
                is_read = True
            if value and not is_read:
                held[key] = value
        return held

    def check_readable(self, given: list[Written], current: Mapping[Key, Entries]) -> None:
        """A patch may have to spell out the whole of an entry that it changes."""
        for each in (each for each in given if key_of(each) in current):
            if not self._may_read_entry(
                _entry_of(self._access.catalog, each), current[key_of(each)]
            ):
                raise BeyondAccess

    def _may_read_entry(self, entry: Metric | Dimension | None, body: Entries) -> bool:
        if entry is None:  # it was removed, or no longer fits
            return self._sees_everything
        with suppress(BeyondAccess):
            self.check_entry(self._access.catalog, entry)
            return not self.unreadable(entry, body)
        return False

    def as_told(self, error: ConfigError) -> ConfigError:
        """Returns a mistake that was found in the whole catalog, if they may be told of it."""
        if isinstance(error, Collision) or self._sees_everything:
            return error
        if isinstance(error, StillNeeded) and self._sees_named(f"{error.kind}s", error.name):
            return error
        return ConfigError(
            "Other parts of the catalog do not fit with this change. If it removes something, "
            "change what rests on that first. A steward who sees all the data is told which."
        )

    def may_read_file(self, text: str, entries: list[Written]) -> bool:
        catalog = self._access.catalog
        for each in entries:
            if each.section in NAMED:
                is_seen = self._may_read_entry(_entry_of(catalog, each), json.loads(each.body))
            elif self._sees_everything:
                is_seen = True
            elif each.section in SECTIONS:
                is_seen = all(map(self._sees_whole, each.tables()))
            else:
                is_seen = each.section == "conventions" and each.name != "overview"
            if not is_seen:
                return False
        return self.told.allows(text.splitlines())

    def check_join(self, join: Join) -> None:
        """A join is judged by all rows of both tables."""
        if not all(map(self._access.sees_all_rows, (join.many, join.one))):
            raise BeyondAccess
        self.require(*(ColumnRef(join.many, name) for name in join.many_columns))
        self.require(*(ColumnRef(join.one, n) for n in (*join.one_columns, *(join.valid or ()))))

    def require(self, *columns: ColumnRef) -> None:
        self._require_rows(*(column.table for column in columns))
        if not all(self._access.sees_clear(*column) for column in columns):
            raise BeyondAccess

    def _require_rows(self, *names: str) -> None:
        """Someone who sees only totals could single a row out with a definition of their own."""
        if any(table is None or table.min_group_size for table in map(self._access.table, names)):
            raise BeyondAccess

    def _check_today(self, after: Unsaved) -> None:
        """The catalog's today is read from all rows, so an edit could make it tell of them."""
        today = after.conventions.today
        metric = after.metric(today.latest) if isinstance(today, Latest) else None
        if metric is None or metric.table is None:
            return
        reached = routes_from(metric.table, lambda name: _table(after, name).joins)
        before = self._access.catalog
        is_moved = any(_rows_of(_table(before, n)) != _rows_of(_table(after, n)) for n in reached)
        was = before.metric(metric.name)
        words = set(WORDS)
        if (
            was
            and was.model_dump(exclude=words) == metric.model_dump(exclude=words)
            and not is_moved
        ):
            return
        has_subquery = any(tree.find(exp.Query) for tree in _trees_of(metric, after))
        if has_subquery or not all(map(self._access.sees_all_rows, reached)):
            raise BeyondAccess

    def _check_table(self, table: Table, other: Table) -> None:
        if shape_of(table) != shape_of(other):
            self._require_rows(table.name)
        if table.mandatory_filter != other.mandatory_filter:
            self.require(*table.filter_reads)
        if table.default_filter != other.default_filter:
            self.require(*table.default_reads)
        for key in ("key", "time", "label"):
            if (value := getattr(table, key)) and value != getattr(other, key):
                names = (value,) if isinstance(value, str) else value
                if not all(self._access.sees_column(table.name, name) for name in names):
                    raise BeyondAccess
        for join in set(table.joins) - set(other.joins):
            self.check_join(join)

    def _sees_named(self, section: str, name: str) -> bool:
        find = {"metrics": self.view.metric, "dimensions": self.view.dimension}
        return section in find and find[section](name) is not None

    def _sees_whole(self, name: str) -> bool:
        table, sees = self.view.whole_table(name), self._access
        return bool(table and all(sees.sees_clear(table.name, c.name) for c in table.columns))


class _SeenTables(Mapping[str, Table]):
    """Each is read when something names it."""

    def __init__(self, view: CatalogView, catalog: Snapshot) -> None:
        self._view, self._names = view, view.table_names(len(catalog.table_names()))
        self.changed: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if table := self.changed.get(name) or self._view.table(name):
            return table
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _without_removal(body: str) -> str:
    return json.dumps({key: value for key, value in json.loads(body).items() if key != REMOVED})


def _columns_in(tree: exp.Expr) -> list[ColumnRef]:
    return [ColumnRef(column.table, column.name) for column in tree.find_all(exp.Column)]


def _entry_of(catalog: Snapshot, written: Written) -> Metric | Dimension | None:
    is_metric = written.section == "metrics"
    return catalog.metric(written.name) if is_metric else catalog.dimension(written.name)


def _table(catalog: Snapshot, name: str) -> Table:
    table = catalog.table(name)
    assert table, "an edit adds and removes no table"
    return table


def _rows_of(table: Table) -> object:
    return table.mandatory_filter, table.default_filter, table.filter_carries, table.joins


def _trees_of(entry: Metric | Dimension, catalog: Snapshot) -> list[exp.Expr]:
    texts = [entry.sql] if isinstance(entry, Dimension) else [entry.sql, entry.filter, entry.time]
    return [sqlglot.parse_one(text, dialect=catalog.dialect) for text in texts if text]
