"""Stands in for `dbt build` where the data is in files: seeds as tables, and models as views."""

from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
import sqlglot
from sqlglot import exp

from steward.core.errors import ConfigError
from steward.knowledge_ingest.dbt.manifest import Manifest, is_ephemeral, place_of
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.stage import quoted
from steward.knowledge_ingest.imported import Untranslatable, listed, translated

_LOCKED = {
    "enable_external_access": False,  # a model's SQL must not read this machine's files
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
_TABLES = "SELECT table_schema, table_name, table_type = 'VIEW' FROM information_schema.tables"


def build(
    manifest: Manifest, target: Path, progress: Callable[[str], None], notes: list[str]
) -> int:
    """Returns how many tables and views were made. A loaded table is never replaced by a view."""
    seeds = _seed_files(manifest)
    for path in seeds:
        notes += load_files(path, target, Spelling(), progress)[1]
    if not target.exists():
        return 0
    try:
        order = list(
            TopologicalSorter({k: manifest.parents(k) for k in manifest.relations}).static_order()
        )
    except CycleError as error:
        raise ConfigError(f"{manifest.path}: its models depend on each other.") from error
    made, uncompiled = len(seeds), []
    with duckdb.connect(target, config={**_LOCKED}) as database:
        present = database.execute(_TABLES).fetchall()
        places: dict[tuple[str, str], exp.Table] = {}
        ready = set()
        for key in (key for key in order if not is_ephemeral(manifest.relations[key])):
            _, written, name = place_of(manifest.relations[key])
            schema, is_model = (written or "").lower(), key.startswith("model.")
            alike = [row for row in present if row[1].lower() == name.lower()]
            home, _, is_view = next(
                (row for row in alike if row[0].lower() == schema), (*alike, ("main", "", None))[0]
            )
            place = exp.table_(name, db=home, quoted=True)
            if is_view is False or (is_view and not is_model):
                ready.add(key)
            elif (
                is_model
                and place not in places.values()
                and ready.issuperset(manifest.parents(key))
            ):
                if not (sql := manifest.select(key)):
                    uncompiled.append(name)
                    continue
                try:
                    query = _over(sql, manifest.dialect("duckdb"), places)
                    database.execute(f"CREATE OR REPLACE VIEW {quoted(home, name)} AS {query}")
                except (Untranslatable, duckdb.Error) as why:
                    notes.append(f"Did not build {name}: {str(why).splitlines()[0].rstrip('.')}.")
                    continue
                ready.add(key)
                made += 1
            if key in ready:
                places[schema, name.lower()] = place
    if uncompiled:
        notes.append(f"Did not build {listed(uncompiled)}: they need `dbt compile`, or dbt itself.")
    return made


def repointed(sql: str, dialect: str, places: dict[tuple[str, str], exp.Table]) -> exp.Query:
    """The query, reading the tables where they are here. `places` is by schema and name."""
    try:
        trees = [tree for tree in sqlglot.parse(sql, dialect=dialect) if tree]
    except (sqlglot.errors.SqlglotError, RecursionError):
        trees = []
    if len(trees) != 1 or not isinstance(query := trees[0], exp.Query):
        raise Untranslatable(f"its SQL is not one {dialect} query that Steward can read")
    for table in query.find_all(exp.Table):
        if place := places.get((table.db.lower(), table.name.lower())):
            for part in ("this", "db", "catalog"):
                table.set(part, place.args[part].copy() if place.args.get(part) else None)
    return query


def _over(sql: str, dialect: str, places: dict[tuple[str, str], exp.Table]) -> str:
    return translated(repointed(sql, dialect, places), dialect, "duckdb")


def _seed_files(manifest: Manifest) -> list[Path]:
    home = manifest.path.resolve().parent
    roots = [home.parent, home] if home.name == "target" else [home]
    found = []
    for node in manifest.relations.values():
        for root in roots if node["resource_type"] == "seed" else ():
            path = (root / node["original_file_path"].replace("\\", "/")).resolve()
            if path.is_relative_to(root) and path.suffix.lower() == ".csv" and path.is_file():
                found.append(path)
                break
    return found
