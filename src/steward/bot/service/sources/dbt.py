"""dbt projects and their manifests."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from steward.bot.service.sources import Job, Kind
from steward.bot.service.sources.code import record_definitions
from steward.bot.service.sources.importing import alone_or_reported, save, shaped_as, start
from steward.core.errors import ConfigError
from steward.knowledge_ingest.dbt.column_metrics import add_column_metrics
from steward.knowledge_ingest.dbt.manifest import PROJECT_FILE, Manifest, artifact_kind, manifest_of
from steward.knowledge_ingest.dbt.metrics import Metrics
from steward.knowledge_ingest.dbt.models import add_models, add_tests
from steward.knowledge_ingest.dbt.queries import add_query_joins, queries_of
from steward.knowledge_ingest.dbt.saved_queries import add_saved_queries
from steward.knowledge_ingest.dbt.semantic import Semantics
from steward.knowledge_ingest.declared import Declared

WHAT = "a dbt manifest"
NO_TABLES = (
    "None of the models in {path} has a table here. Run `dbt build`, point Steward at that "
    "warehouse (`steward init DIR --from URL`, or `steward ingest`), then ingest the manifest."
)


def claims(path: Path) -> bool:
    return path.name == PROJECT_FILE or (path / PROJECT_FILE).is_file() or bool(artifact_kind(path))


def load(job: Job, database: Path) -> Declared:
    from steward.knowledge_ingest.dbt.build import build

    paths, built = _manifests(job), Counter[str]()
    for path in paths:
        with alone_or_reported(paths, []), shaped_as(WHAT, path):  # `read` reports it
            if not built[(manifest := Manifest(path)).name]:
                built[manifest.name] = build(
                    manifest, database, job.progress, job.summary.warnings, job.doubts
                )
    if not ((made := built.total()) or database.exists()):
        raise ConfigError(NO_TABLES.format(path=job.root))
    if made:
        job.summary.counts["seeds and models built"] = made
    else:
        database.unlink()  # the copy: with nothing new in it, there is nothing to scout
    return Declared()


def read(job: Job) -> None:
    paths = _manifests(job)
    done: dict[str, Path] = {}
    unmatched = []
    for path in paths:
        with alone_or_reported(paths, job.summary.errors), shaped_as(WHAT, path):
            job.progress(f"Reading {path.name}")
            manifest = Manifest(path)
            found = start(job, job.source.dialect or manifest.dialect(job.project.dialect))
            if not (tables := add_models(found, manifest)):
                unmatched.append(NO_TABLES.format(path=path))
            elif other := done.get(manifest.name):
                job.summary.warnings.append(f"Skipped {path}: {other} is of the same project.")
            else:
                semantics = Semantics(found, manifest, tables)
                add_tests(found, manifest, tables)
                semantics.add_all()
                # Every join is known before the filters, which must name a way if there are two.
                queries = queries_of(found, manifest, tables)
                add_query_joins(found, queries)
                metrics = Metrics(found, manifest, semantics)
                metrics.add_all()
                add_saved_queries(found, manifest, metrics)
                add_column_metrics(found, manifest, tables)
                save(job, found, "dbt", manifest.name, path)
                if queries:
                    record_definitions(replace(job, root=path), queries, found.dialect)
                done[manifest.name] = path
    if unmatched and not done:
        raise ConfigError("\n".join(unmatched))
    job.summary.warnings += unmatched


def _manifests(job: Job) -> list[Path]:
    projects = (path.parent if path.name == PROJECT_FILE else path for path in job.paths)
    paths = [manifest_of(path) if path.is_dir() else path for path in projects]
    # With --kind, a file that says nothing of itself is taken at its word.
    if found := [path for path in paths if artifact_kind(path) in ("manifest", "")]:
        return found
    raise ConfigError(f"{job.root} holds no dbt manifest. Ingest manifest.json, or its folder.")


KIND = Kind("dbt", order=10, claims=claims, read=read, load=load)
