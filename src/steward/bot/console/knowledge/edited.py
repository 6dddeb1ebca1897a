"""One definition that a steward has open: what it is now, and the edit that a form makes of it."""

import re

from fastapi import HTTPException

from steward.bot.console.knowledge.forms import Kind, join_body, join_name
from steward.bot.console.visit import Visit
from steward.bot.service.curation.rights import BeyondAccess, Rights
from steward.catalog.edits import Entries, as_written, writings
from steward.catalog.merge import Rank, rank_of
from steward.catalog.model import Join
from steward.core.errors import ConfigError

_NO_FILTERS = {"mandatory_filter": "", "filter_carries": False, "default_filter": ""}


class Edited:
    def __init__(self, visit: Visit, kind: Kind, name: str) -> None:
        """With no name, it is a new one. What the steward does not see is not found."""
        self.kind, self.name = kind, name
        self._store = visit.project.catalogs
        access = visit.project.policies.access(visit.person)
        self._rights, self._catalog = Rights(access), access.catalog
        self.version = self._catalog.version
        self.body: Entries = {}  # as a file would have it
        self.held: Entries = {}  # the keys that they may not read, which the edit keeps
        try:
            if name or kind == "filter":
                self._open()
        except BeyondAccess as error:
            raise HTTPException(403, str(error)) from None

    def entries(self, name: str, body: Entries) -> Entries:
        """Returns the edit that makes it `body`. `name` is for a new metric or dimension."""
        if self.kind == "filter":
            old, new = _NO_FILTERS | self.body, _NO_FILTERS | body
            return {"tables": {self.name: {k: v for k, v in new.items() if v != old[k]}}}
        if self.kind == "join":
            return {"joins": self._joins(body)}
        if not (body.keys() & {"sql", "formula", "of"}):
            raise ConfigError("Say how it is computed.")
        return {f"{self.kind}s": {self.name or self._new_name(name): body | self.held}}

    def removal(self) -> Entries:
        if self.kind == "filter":
            return self.entries("", {})
        if not self.name:
            raise ConfigError("There is nothing to remove.")
        if self.kind == "join":
            return {"joins": [_removed(self.body)]}
        return {f"{self.kind}s": {self.name: {"removed": True}}}

    def _open(self) -> None:
        view, name = self._rights.view, self.name
        if self.kind == "filter" and (table := view.whole_table(name)):
            self._rights.require(*table.filter_reads, *table.default_reads)
            written = self._written("tables", table.name)
            is_unfit = table.has_broken_filter or table.has_broken_default
            if is_unfit and not self._rights.sees_everything:
                raise BeyondAccess
            keys = (key for key in _NO_FILTERS if written.get(key) or getattr(table, key))
            self.name = table.name
            self.body = {key: written.get(key) or getattr(table, key) for key in keys}
        elif self.kind == "join" and (join := self._join_named(name)):
            self._rights.check_join(join)
            self.name, self.body = join_name(join_body(join)), self._join_body(join)
        elif self.kind in ("metric", "dimension") and (
            entry := view.metric(name) if self.kind == "metric" else view.dimension(name)
        ):
            self._rights.check_entry(self._catalog, entry)
            whole = self._written(f"{self.kind}s", entry.name)
            self.name, self.held = entry.name, self._rights.unreadable(entry, whole)
            self.body = {key: value for key, value in whole.items() if key not in self.held}
        elif self._rights.sees_everything and (body := self._written(f"{self.kind}s", name)):
            self.body = body  # it no longer fits the warehouse, and can be mended or removed
        else:
            noun = "table" if self.kind == "filter" else self.kind
            raise HTTPException(404, f"There is no {noun} '{name[:200]}' that you can see.")

    def _written(self, section: str, name: str) -> Entries:
        return as_written(self._store, self.version, (section, name.lower())) or {}

    def _new_name(self, name: str) -> str:
        if not re.fullmatch(r"[^\W\d]\w{0,99}", name):
            raise ConfigError("Give it a name of letters, digits and underscores.")
        view = self._rights.view
        if view.metric(name) if self.kind == "metric" else view.dimension(name):
            raise ConfigError(f"There is a {self.kind} '{name}' already. Edit that one.")
        return name

    def _joins(self, body: Entries) -> list[Entries]:
        if not (body.get("many") and body.get("one")):
            raise ConfigError("Give the columns on both sides.")
        is_other = join_name(body).lower() != self.name.lower()
        if is_other and self._join_named(join_name(body)):
            raise ConfigError("That join is there already. Edit that one.")
        # A person's join replaces those that ingest found between its tables, so they are kept too.
        ends = {body[side][0].rpartition(".")[0].lower() for side in ("many", "one")}
        tables = filter(None, map(self._rights.view.table, sorted(ends)))
        beside = [
            self._join_body(join)
            for table in tables
            for join in self._rights.view.all_joins(table.name)
            if {join.many.lower(), join.one.lower()} == ends
            and self._rank_of(join) in (Rank.SCOUTED, Rank.IMPORTED)
            and join_name(join_body(join)) != self.name
        ]
        return [*([_removed(self.body)] if self.name and is_other else []), *beside, body]

    def _join_named(self, name: str) -> Join | None:
        table = self._rights.view.table(re.split("[+>]", name)[0].rpartition(".")[0])
        joins = self._rights.view.all_joins(table.name) if table else []
        return next((j for j in joins if join_name(join_body(j)).lower() == name.lower()), None)

    def _join_body(self, join: Join) -> Entries:
        table = self._catalog.table(join.one)
        back = join.reversed().condition
        is_both_ways = table and any(each.condition == back for each in table.joins)
        return join_body(join) | ({"one_to_one": True} if is_both_ways else {})

    def _rank_of(self, join: Join) -> Rank | None:
        found = writings(self._store, self.version, ("joins", join_name(join_body(join)).lower()))
        return rank_of(found[-1].file) if found else None


def _removed(join: Entries) -> Entries:
    return {"many": join["many"], "one": join["one"], "removed": True}
