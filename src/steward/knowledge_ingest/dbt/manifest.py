"""The parts of a manifest that Steward uses, in one shape for schema versions 4 to 12."""

import json
import mmap
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlglot import Dialect

from steward.core.documents import read_text
from steward.core.errors import ConfigError

PROJECT_FILE = "dbt_project.yml"
MAX_MANIFEST_BYTES = 1_000_000_000
Node = dict[str, Any]
_ARTIFACT = re.compile(rb'"dbt_schema_version":\s*"https://schemas.getdbt.com/dbt/([\w-]+)/')
_BESIDE = ("semantic_manifest.json", "graph_summary.json", "perf_info.json")
_CALL = re.compile(r"\{\{-?\s*(ref|source|config)\s*\((.*?)\)\s*-?\}\}|\{#.*?#\}", re.DOTALL)
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")


def artifact_kind(path: Path) -> str:
    """`manifest`, `catalog` and so on; empty if dbt did not write the file."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return ""
    if path.name in _BESIDE:
        return path.stem
    with suppress(OSError, ValueError), path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        is_named = re.search("manifest|catalog", path.name.lower())
        if found := _ARTIFACT.search(content, 0, len(content) if is_named else 2_000):
            return found[1].decode()
    return ""


def manifest_of(folder: Path) -> Path:
    for path in (folder / "target" / "manifest.json", folder / "manifest.json"):
        if path.is_file():
            return path
    raise ConfigError(f"{folder} has no target/manifest.json. Run `dbt compile` there first.")


class Manifest:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._json = _read(path)
        self.metadata: Node = self._json["metadata"]
        self.nodes: dict[str, Node] = {**self._json["nodes"], **self._json.get("sources", {})}
        self.relations = {
            key: node
            for key, node in self.nodes.items()
            if node["resource_type"] in ("model", "seed", "snapshot", "source")
        }
        packages = (node["package_name"] for node in self.relations.values())
        self.name: str = self.metadata.get("project_name") or next(packages, "project")

    def every(self, section: str) -> list[Node]:
        return list((self._json.get(section) or {}).values())

    def dialect(self, default: str) -> str:
        adapter = self.metadata.get("adapter_type") or ""
        adapter = {"sqlserver": "tsql", "synapse": "tsql"}.get(adapter, adapter)
        return adapter if adapter and Dialect.get(adapter) else default

    def columns(self, key: str) -> set[str]:
        """In lower case: those in the warehouse when dbt last looked, else the documented ones."""
        node = self._warehouse.get(key) or self.relations[key]
        return {name.lower().strip('"`') for name in node.get("columns") or () if "." not in name}

    def parents(self, key: str) -> list[str]:
        """An ephemeral model is no table, so its own parents stand in for it."""
        direct = (self.nodes[key].get("depends_on") or {}).get("nodes") or ()
        return [
            parent
            for each in direct
            if each in self.relations
            for parent in (self.parents(each) if is_ephemeral(self.nodes[each]) else [each])
        ]

    def called(self, call: str) -> str | None:
        """The key of what `ref('x')` or `source('s', 'x')` names."""
        names = _QUOTED.findall(call)
        wanted = tuple(names[-2:]) if "source" in call.partition("(")[0] else (None, *names[-1:])
        return self._by_name.get(wanted)

    def select(self, key: str, *, whole: bool) -> str | None:
        """A model's SQL, if dbt compiled it or its only Jinja is `ref`, `source` and `config`."""
        node = self.relations[key]
        if node["resource_type"] != "model" or node.get("language", "sql") != "sql":
            return None
        compiled = node.get("compiled_code") or node.get("compiled_sql")
        # What an incremental model was compiled to may give only its newest rows.
        if compiled and not (whole and node["config"].get("materialized") == "incremental"):
            return str(compiled)

        def rendered(call: re.Match[str]) -> str:
            if call[1] in (None, "config"):
                return ""
            parent = self.relations.get(self.called(f"{call[1]}({call[2]})") or "", {})
            return parent.get("relation_name") or call[0]

        sql = _CALL.sub(rendered, node.get("raw_code") or node.get("raw_sql") or "{{")
        return None if "{{" in sql or "{%" in sql else sql

    @cached_property
    def _by_name(self) -> dict[tuple[str | None, ...], str]:
        by_age = sorted(
            self.relations.items(),
            key=lambda pair: pair[1].get("version") == pair[1].get("latest_version"),
        )
        return {(node.get("source_name"), node["name"]): key for key, node in by_age}

    @cached_property
    def _warehouse(self) -> dict[str, Node]:
        path = self.path.with_name("catalog.json")
        found = _read(path) if artifact_kind(path) == "catalog" else {}
        return {**found.get("nodes", {}), **found.get("sources", {})}


def place_of(node: Node) -> tuple[str | None, str | None, str]:
    name = node.get("identifier") or node.get("alias") or node["name"]
    return node.get("database"), node.get("schema"), name.strip('"`')


def is_ephemeral(node: Node) -> bool:
    return (node.get("config") or {}).get("materialized") == "ephemeral"


def meta_of(node: Node) -> Node:
    return {**(node.get("meta") or {}), **((node.get("config") or {}).get("meta") or {})}


def _read(path: Path) -> Node:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise ConfigError(f"{path} is over {MAX_MANIFEST_BYTES:,} bytes. Split the project.")
    try:
        return dict(json.loads(read_text(path)))
    except (ValueError, TypeError, RecursionError) as error:
        raise ConfigError(f"{path} is not whole JSON. Run `dbt compile` again.") from error
