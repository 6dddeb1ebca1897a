"""The trimmed manifests and the slice of MetricFlow's answers that the tests check without dbt."""

import json
from pathlib import Path
from typing import Any

from differences import verdict_on
from questions import HERE, Question
from reference import Result, Stored
from seeds import write_seeds

MAX_ROWS = 120  # of the answers that one stored query needs
_KEPT = {
    "nodes": ("name", "resource_type", "package_name", "schema", "original_file_path"),
    "semantic_models": (
        *("name", "depends_on", "defaults", "primary_entity"),
        *("entities", "dimensions", "measures"),
    ),
    "metrics": ("name", "label", "type", "type_params", "filter"),
    "saved_queries": ("name", "label", "query_params"),
}


def store(project: str, reference: Stored, answers: dict[Question, Result]) -> None:
    """Keeps one query of each metric: of the small ones, that with the most parts."""
    chosen: dict[str, list[str]] = {}
    for question in sorted(answers, key=lambda q: len(str(q).split())):
        reference.used.clear()
        verdict_on(question, answers[question], reference)
        sizes = [len(reference.results[words].get("rows", ())) for words in reference.used]
        if sizes[0] and sum(sizes) <= MAX_ROWS:
            chosen[question.saved_query or str(question.metrics)] = list(reference.used)
    asked = sorted(used[0] for used in chosen.values())
    results = {words: reference.results[words] for used in chosen.values() for words in used}
    metadata = {
        key: reference.manifest["metadata"][key]
        for key in ("dbt_schema_version", "dbt_version", "project_name", "adapter_type")
    }
    manifest = {"metadata": metadata} | {
        section: {
            key: _without_blanks({name: node[name] for name in kept})
            for key, node in sorted(reference.manifest[section].items())
            if node["resource_type"] != "model"  # only the time spine, which Steward does not need
        }
        for section, kept in _KEPT.items()
    }
    _write(HERE / project / "stored" / "manifest.json", manifest)
    _write(
        HERE / project / "stored" / "answers.json",
        {"asked": dict.fromkeys(asked, True), "results": results},
    )


def load(project: str, folder: Path) -> tuple[Stored, list[str]]:
    """Lays the project out in the folder. Returns the answers, and the queries to ask."""
    manifest = (HERE / project / "stored" / "manifest.json").read_text()
    answers = json.loads((HERE / project / "stored" / "answers.json").read_text())
    write_seeds(project, folder)
    (folder / "manifest.json").write_text(manifest)
    return Stored(json.loads(manifest), answers["results"]), list(answers["asked"])


def _without_blanks(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_blanks, value))
    if not isinstance(value, dict):
        return value
    inner = {key: _without_blanks(each) for key, each in value.items() if key != "input_measures"}
    return {key: each for key, each in inner.items() if each or type(each) is int}


def _write(path: Path, sections: dict[str, dict[str, Any]]) -> None:
    """Puts each entry on a line of its own, so that a change is a small diff."""

    def lines(entries: dict[str, Any]) -> str:
        return ",\n".join(
            json.dumps({k: v}, separators=(",", ":"))[1:-1] for k, v in entries.items()
        )

    path.parent.mkdir(exist_ok=True)
    parts = (f'"{name}": {{\n{lines(entries)}\n}}' for name, entries in sections.items())
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n")
