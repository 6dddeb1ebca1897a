"""Puts what was found into the catalog's format, as plain data: there may be a million columns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from steward.catalog.entries import Finding, Note
from steward.knowledge_ingest.scout.across import Across
from steward.knowledge_ingest.scout.joins import FoundJoin
from steward.knowledge_ingest.scout.money import is_plain_code
from steward.knowledge_ingest.scout.names import words
from steward.knowledge_ingest.scout.namesakes import same_name_notes, twin_notes
from steward.knowledge_ingest.scout.plain_names import plain_name, plain_table
from steward.knowledge_ingest.scout.profile import TableProfile
from steward.knowledge_ingest.scout.roles import label_of, main_time, role_of, stamps_writing
from steward.knowledge_ingest.scout.study import Study
from steward.knowledge_ingest.sql.found import Derivation, Findings, Flow, Hint, Use

Entry = dict[str, Any]

_IN_QUERIES = {
    "join": "Past queries join on {}. That is not checked, so it may repeat rows.",
    "filter": "Past queries often filter on {}. It is not applied unless asked for.",
    "aggregate": "Past queries compute {}. It is a candidate, not an approved metric.",
}
_IN_CODE = {"join": "Its SQL joins on {}.", "filter": "Its SQL has the condition {}."}


class Entries:
    def __init__(
        self,
        tables: Mapping[str, TableProfile],
        studies: Mapping[str, Study],
        joins: Sequence[FoundJoin],
        across: Across,
    ) -> None:
        self._profiles = tables
        self._joins = [*joins, *(FoundJoin(join, one_to_one=False) for join in across.as_of)]
        self._valid = across.as_of
        self._roles: dict[tuple[str, str], str] = {}  # by table and column
        joined: dict[str, set[str]] = defaultdict(set)
        for join in self._joins:
            for name, columns in (join.reference[:2], join.reference[2:]):
                joined[name].update(columns)
        self._tables = {
            n: _scouted(table, studies[n].key, joined[n]) for n, table in tables.items()
        }
        for name, study in studies.items():
            self._tables[name] |= _set(default_filter=study.meanings.real_rows)
            for column, over_time in study.over_time.items():
                self._tables[name]["columns"][column]["over_time"] = over_time
            for column, note in study.notes:
                self._note(name, column, note)
            for finding in across.findings(name):
                self._add_finding(name, finding)
        self._date_by_calendars()
        references = (join.reference for join in joins if not join.one_to_one)  # else often copies
        for name, column, note in same_name_notes(tables, references):
            self._note(name, column, note)
        for name, note in twin_notes(tables.values()):
            self._note(name, "", note)

    def document(self) -> Entry:
        return _set(tables=self._tables, joins=[*map(self._join, self._joins)])

    def _join(self, join: FoundJoin) -> Entry:
        reference = join.reference
        many, one = (
            [f"{table}.{column}" for column in columns]
            for table, columns in (reference[:2], reference[2:])
        )
        valid = list(self._valid.get(reference, ()))
        if len(many) > 1:
            return _set(many=many, one=one, one_to_one=join.one_to_one)
        role = None if valid else self._roles.get((reference.many, reference.many_columns[0]))
        entry = _set(many=many[0], one=one[0], one_to_one=join.one_to_one, valid=valid)
        return entry | _set(**{"as": role})

    def _date_by_calendars(self) -> None:
        """A key to a calendar dates a row, sooner than the time at which the row was written."""
        for many, _, one, _ in (join.reference for join in self._joins):
            table, found = self._tables[many], self._tables[one].get("findings", ())
            is_dated = "time" in table and any(each["kind"] == "calendar" for each in found)
            if is_dated and stamps_writing(self._profiles[many], table["time"]):
                del table["time"]

    def _add_finding(self, name: str, finding: Finding) -> None:
        """Adds it to the table, with the ordinary keys that say the same."""
        table, profile = self._tables[name], self._profiles[name]
        written = finding.model_dump(mode="json", exclude_defaults=True)
        table.setdefault("findings", []).append(written)
        first, *others = finding.columns
        if finding.kind == "roles":
            own = "_".join(self._profiles[finding.reads[0].rpartition(".")[0]].plain_entity)
            roles = zip(finding.columns, finding.values, strict=True)
            self._roles |= {(name, column): role for column, role in roles if role != own}
        elif finding.kind == "versions" and table.get("time") in others:
            table["time"] = main_time(profile, besides=others) or table["time"]
        elif finding.kind == "calendar":
            table["time"] = first
            for column in table["columns"].values():
                if column.get("role") == "measure":
                    column["role"] = "dimension"
        elif finding.kind == "currency":
            code = finding.reads[0] if finding.reads else first
            # Plain names need no key, and without one a person's `unit` can opt an amount out.
            for amount in others:
                is_plain = is_plain_code(code) and profile.plain[amount] == words(amount)
                if not (is_plain and finding.supported):
                    table["columns"][amount]["currency"] = code

    def add_sql(self, sources: Iterable[Findings], summaries: Mapping[str, Note]) -> None:
        """Where sources define a column differently, the first wins. Their lineage adds up."""
        derivations: dict[str, list[Derivation]] = defaultdict(list)
        uses: dict[str, list[Use]] = defaultdict(list)
        for found in sources:
            for name in found.derivations.keys() & self._tables.keys():
                derivations[name].append(found.derivations[name])
            for name in found.uses.keys() & self._tables.keys():
                uses[name].append(found.uses[name])
        for name, each in derivations.items():
            self._derived(name, each)
            if name in summaries:
                self._note(name, "", summaries[name])
        checked = {
            frozenset(f"{table}.{column}" for table, columns in sides for column in columns)
            for sides in ((join.reference[:2], join.reference[2:]) for join in self._joins)
        }
        for name, used in uses.items():
            self._tables[name]["usage"] = sum(use.runs for use in used)
            self._tables[name]["trust"] = max(use.trust for use in used)
            hints = (hint for use in used for hint in use.hints)
            new = [h for h in hints if h.kind != "join" or frozenset(h.reads) not in checked]
            self._hints(name, new, _IN_QUERIES)

    def _derived(self, name: str, derivations: Sequence[Derivation]) -> None:
        table, first = self._tables[name], derivations[0]
        parents = {parent for derivation in derivations for parent in derivation.tables}
        table |= _set(lineage=sorted(parents & self._tables.keys()))
        if first.grain and table["columns"].keys() >= set(first.grain):
            table["grain"] = _grain(first.grain)
        self._hints(name, first.hints, _IN_CODE)
        for column, entry in table["columns"].items():
            origins = [each.columns[column] for each in derivations if column in each.columns]
            flows = sorted(pair for origin in origins for pair in origin.sources.items())
            sources = {source: flow for source, flow in flows if source != f"{name}.{column}"}
            lineage = [source for source in sources if self._exists(source)]
            entry |= _set(
                # Who may read a definition is told from the lineage, so that has to be complete.
                definition=origins[0].definition
                if lineage and len(lineage) == len(sources)
                else "",
                lineage=lineage,
                copies=[source for source, flow in sources.items() if flow is Flow.COPIED],
                reveals=[source for source, flow in sources.items() if flow is Flow.REVEALED],
            )

    def _hints(self, name: str, hints: Iterable[Hint], wording: Mapping[str, str]) -> None:
        for hint in dict.fromkeys(hints):
            self._note(name, "", Note(text=wording[hint.kind].format(hint.sql), reads=hint.reads))

    def _note(self, table: str, column: str, note: Note) -> None:
        if all(name in self._profiles or self._exists(name) for name in note.reads):
            entry = self._tables[table]["columns"][column] if column else self._tables[table]
            written = _set(text=note.text, reads=list(note.reads), from_data=note.from_data)
            entry.setdefault("notes", []).append(written)

    def _exists(self, dotted: str) -> bool:
        table, _, column = dotted.rpartition(".")
        return table in self._profiles and column in self._profiles[table].columns


def _scouted(table: TableProfile, key: tuple[str, ...], joined: Collection[str]) -> Entry:
    # A yyyymmdd key to a calendar is a date all the same.
    identifying = {name for name in joined if not table.columns[name].stored_as}
    identifying.update(key if len(key) == 1 else ())
    columns = {
        column.name: _set(
            role=role_of(column, identifies=column.name in identifying),
            pii=column.pii,
            stored_as=column.stored_as,
            unit=column.unit,
            plain_name=plain_name(table.plain_entity, column.name, table.plain[column.name]),
        )
        for column in table.columns.values()
    }
    names = (" ".join(phrase) for phrase in (plain_table(table.words), table.words))
    dimensions = [name for name, column in columns.items() if column.get("role") == "dimension"]
    return _set(
        synonyms=[n for n in dict.fromkeys(names) if n != table.name.lower().replace("_", " ")],
        key=list(key),
        grain=_grain(key) if key and table.rows else "",
        time=main_time(table),
        label=label_of(table, dimensions),
        columns=columns,
    )


def _grain(columns: Sequence[str]) -> str:
    return f"One row per {' and '.join(columns)}."


def _set(**fields: Any) -> Entry:
    return {name: value for name, value in fields.items() if value}
