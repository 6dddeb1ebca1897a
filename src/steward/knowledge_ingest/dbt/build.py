"""Stands in for `dbt build` where the data is in files: seeds as tables, and models as views."""

from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
from sqlglot import exp

from steward.core.errors import ConfigError
from steward.knowledge_ingest.dbt.manifest import Manifest, is_ephemeral, place_of
from steward.knowledge_ingest.dbt.queries import Places, repointed
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling
from steward.knowledge_ingest.files.stage import quoted
from steward.knowledge_ingest.files.store import Naming
from steward.knowledge_ingest.imported import Untranslatable, listed, translated

_LOCKED = {
    "enable_external_access": False,  # a model's SQL must not read this machine's files
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
}
_TABLES = "SELECT table_schema, table_name, table_type = 'VIEW' FROM information_schema.tables"


def build(
    manifest: Manifest,
    target: Path,
    progress: Callable[[str, int, int], None],
    notes: list[str],
    doubts: list[str],
) -> int:
    """Returns how many tables and views were made. A loaded table is never replaced by a view."""
    seeds = _seed_files(manifest)
    for path in seeds:
        naming = Naming(separate=True)  # the models read each seed by its own name
        notes += load_files(path, target, Spelling(), progress, naming=naming, doubts=doubts)[1]
    if not target.exists():
        return 0
    try:
        order = list(
            TopologicalSorter({k: manifest.parents(k) for k in manifest.relations}).static_order()
        )
    except CycleError as error:
        raise ConfigError(f"{manifest.path}: its models depend on each other.") from error
    made, uncompiled, dialect = len(seeds), [], manifest.dialect("duckdb")
    with duckdb.connect(target, config={**_LOCKED}) as database:
        present = database.execute(_TABLES).fetchall()
        names = {place_of(node)[2].lower() for node in manifest.relations.values()}
        if names.isdisjoint(row[1].lower() for row in present):
            return made  # or a model that reads no table, such as a calendar, would be built alone
        places: Places = {}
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
                if not (sql := manifest.select(key, whole=True)):
                    uncompiled.append(name)
                    continue
                try:
                    query = translated(repointed(sql, dialect, places), dialect, "duckdb")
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
