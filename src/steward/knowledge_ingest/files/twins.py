"""Keeps a second download of a file from becoming a second table beside the first."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from steward.core.errors import ConfigError
from steward.knowledge_ingest.files.file_names import Likeness, likeness
from steward.knowledge_ingest.files.stage import Stage, quoted

MAX_COMPARED = 3  # by their rows: a folder of daily files has hundreds with the same columns
MAX_NEIGHBOURS = 10  # on each side in the alphabet, among which those are chosen
MAX_COMPARED_COLUMNS = 50
SAMPLE_ROWS = 1_000


class SecondDownload(ConfigError):
    """A file may be a new version of another table, and only a person can say."""


@dataclass(frozen=True)
class Candidate:
    """A table that is already there, of which a new file may be another version."""

    name: str  # as in the catalog
    path: tuple[str, str, str]  # its database, schema and name
    stem: str  # of the file that it came from
    columns: frozenset[str]  # in lower case
    loaded_from: str | None  # if the same load has just made it
    can_be_replaced: bool


def older_version(
    stage: Stage, name: str, stem: str, table: str, candidates: Mapping[str, Candidate]
) -> Candidate | None:
    """Finds the table that a new one, which would be called `name`, plainly is a version of.

    Raises `SecondDownload` where that is likely but not plain.
    """
    columns = frozenset(column.lower() for column in stage.column_types(table))
    by_likeness: dict[Likeness, list[str]] = {kind: [] for kind in Likeness}
    for other in candidates.values():
        kind = likeness(stem, other.stem)
        shared = len(columns & other.columns) / min(len(columns), len(other.columns))
        if shared > 0.5 or (shared == 0.5 and kind is Likeness.COPY):
            by_likeness[kind].append(other.name)
        elif kind is Likeness.COPY:
            stage.note(f"is named like the table '{other.name}', but has other columns.")

    def nearest(kind: Likeness) -> list[Candidate]:
        # Comparing a name with thousands of others takes longer than loading its table.
        ordered = sorted(by_likeness[kind])
        place = bisect(ordered, name)
        near = ordered[max(place - MAX_NEIGHBOURS, 0) : place + MAX_NEIGHBOURS]
        names = get_close_matches(name, near, MAX_COMPARED, cutoff=0)
        return [candidates[each] for each in names]

    copies = nearest(Likeness.COPY)
    is_single = len(copies) == 1 and copies[0].can_be_replaced
    if is_single and _has_same_records(stage, quoted(*copies[0].path), table):
        return copies[0]
    if likely := copies or nearest(Likeness.VERSION):
        raise _question(stage, name, likely[0], "its name and columns are alike")
    for other in nearest(Likeness.SERIES):
        if _has_same_records(stage, quoted(*other.path), table):
            raise _question(stage, name, other, "it holds many of the same records")
    by_likeness[Likeness.NONE] = [
        each for each in by_likeness[Likeness.NONE] if candidates[each].columns == columns
    ]
    for other in nearest(Likeness.NONE):
        if _has_same_records(stage, quoted(*other.path), table):
            stage.note(
                f"is loaded as a table of its own, but has many of the records of '{other.name}'. "
                "Adding the two up would count those twice."
            )
    return None


def _question(stage: Stage, name: str, other: Candidate, reason: str) -> SecondDownload:
    if other.loaded_from:
        return SecondDownload(
            f"Is {stage.source} another version of {other.loaded_from}? It may be: {reason}. "
            "If so, keep only the current one in the folder. If they are different tables, pass "
            "--separate."
        )
    if other.can_be_replaced:
        how = f"ingest this file alone with --table {other.stem!r}"
    else:
        how = "give the file the name that it had before"
    return SecondDownload(
        f"Is {stage.source} a new version of the table '{other.name}'? It may be: {reason}. "
        f"If so, {how}. To add it as the table '{name}', pass --separate."
    )


def _are_small_and_unlike(stage: Stage, old: str, new: str) -> bool:
    """Whether no row of one is much like a row of the other. It spares most pairs the SQL below."""
    tables = []
    for table in (new, old):
        found = stage.database.execute(f"FROM {table} LIMIT {SAMPLE_ROWS + 1}")
        columns = [(name.lower(), str(type_)) for name, type_, *_ in found.description]
        tables.append((columns, found.fetchall()))
    (columns, rows), (old_columns, old_rows) = tables
    if columns != old_columns or max(len(rows), len(old_rows)) > SAMPLE_ROWS:
        return False
    by_key = {repr(row[0]): row[1:MAX_COMPARED_COLUMNS] for row in old_rows}
    if len(by_key) < len(old_rows):
        return False
    alike = sum(
        2 * sum(repr(a) == repr(b) for a, b in zip(row[1:], other, strict=False)) >= len(other)
        for row in rows
        if (other := by_key.get(repr(row[0]))) is not None
    )
    return 2 * alike < min(len(set(map(repr, rows))), len(old_rows))


def _has_same_records(stage: Stage, old: str, new: str) -> bool:
    """Whether half of the smaller table's rows are in the other, perhaps with some changes."""
    if _are_small_and_unlike(stage, old, new):
        return False
    known = {column.lower() for column in stage.column_types(old)}
    shared = [column for column in stage.column_types(new) if column.lower() in known]
    counts = {table: stage.one(f"SELECT count(*) FROM {table}")[0] for table in (old, new)}
    smaller, larger = sorted(counts, key=counts.__getitem__)
    if not counts[smaller]:
        return False
    key, *others = (f"CAST({quoted(name)} AS VARCHAR)" for name in shared[:MAX_COMPARED_COLUMNS])
    digests = f"{key} AS key, hash({', '.join([key, *others])}) AS whole"
    digests += f", [{', '.join(f'hash({value})' for value in others)}] AS others"
    tables = (
        f"WITH a AS (FROM (SELECT {digests} FROM {smaller}) ORDER BY whole LIMIT {SAMPLE_ROWS}), "
        f"b AS NOT MATERIALIZED (SELECT {digests} FROM {larger})"
    )
    sampled, equal, with_known_key = stage.one(
        f"{tables} SELECT (SELECT count(DISTINCT whole) FROM a), "
        "count(DISTINCT whole) FILTER (whole IN (SELECT whole FROM a)), count(*) "
        "FROM b SEMI JOIN a ON a.key IS NOT DISTINCT FROM b.key"
    )
    if equal >= sampled / 2:
        return True
    # An export may change a value in every row, so rows are also matched on a leading key.
    if not others or not sampled / 2 <= with_known_key <= sampled:
        return False
    places = range(1, len(others) + 1)
    agreeing = " + ".join(f"CAST(a.others[{n}] = b.others[{n}] AS INTEGER)" for n in places)
    [alike] = stage.one(
        f"{tables} SELECT count(DISTINCT key) FROM a JOIN b USING (key) "
        f"WHERE {agreeing} >= {len(others) / 2}"
    )
    return bool(alike >= sampled / 2)
