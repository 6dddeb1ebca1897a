"""MetricFlow's answers: from MetricFlow itself, or stored by an earlier run."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from questions import HERE, Question
from seeds import write_seeds

Result = dict[str, Any]  # `rows`, or `error`
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | {"DO_NOT_TRACK": "1"}


class Stored:
    """Answers by the words of their questions, and the project's metrics as dbt wrote them."""

    def __init__(self, manifest: dict[str, Any], results: dict[str, Result]) -> None:
        self.manifest, self.results = manifest, results
        self.metrics = {node["name"]: node for node in manifest["metrics"].values()}
        self.measures = {
            measure["name"]: measure
            for model in manifest["semantic_models"].values()
            for measure in model.get("measures", ())
        }
        self.used: list[str] = []

    def result_of(self, question: Question) -> Result:
        self.used.append(str(question))
        # Only a wrong row makes a rule ask for an answer that is not stored. None explains it.
        return self.results.get(str(question), {"rows": []})


class MetricFlow(Stored):
    """Builds the project with dbt in a folder under `work`, where its answers are kept too."""

    def __init__(self, project: str, python: Path, work: Path) -> None:
        files = [HERE / "seeds.py", HERE / project / "questions.yaml"]
        files += sorted((HERE / project).glob("models/*"))
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:8]
        self.folder, self._python = work / f"{project}-{digest}", python
        self._cache = self.folder / "results.json"
        self._process: subprocess.Popen[str] | None = None
        if not self._cache.exists():
            shutil.copytree(HERE / project, self.folder, dirs_exist_ok=True)
            write_seeds(project, self.folder)
            command = [str(python.with_name("dbt")), "build", "--quiet"]
            subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, check=True)
            self._cache.write_text("{}")
        manifest = (self.folder / "target" / "manifest.json").read_text()
        super().__init__(json.loads(manifest), json.loads(self._cache.read_text()))

    def result_of(self, question: Question) -> Result:
        if str(question) not in self.results:
            process = self._process = self._process or subprocess.Popen(
                [self._python, HERE / "ask_metricflow.py"],
                cwd=self.folder,
                env=ENVIRONMENT,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            assert process.stdin and process.stdout
            print(json.dumps(question.for_metricflow()), file=process.stdin, flush=True)
            self.results[str(question)] = json.loads(process.stdout.readline())
        return super().result_of(question)

    def close(self) -> None:
        self._cache.write_text(json.dumps(self.results))
        if self._process:
            self._process.communicate()
