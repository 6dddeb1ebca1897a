import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

CHART = Path(__file__).parents[2] / "helm"


@pytest.fixture(scope="session")
def helm():
    if not shutil.which("helm"):
        pytest.skip("Helm is not installed: no helm on PATH")

    def run(verb, *options, **values):
        command = ["helm", verb, CHART, "--values", "-", *options]
        return subprocess.run(command, input=yaml.safe_dump(values), capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def render(helm):
    """The manifests, by kind and component."""

    def rendered(**values):
        done = helm("template", **values)
        assert done.returncode == 0, done.stderr
        return {
            (each["kind"], each["metadata"]["labels"]["app.kubernetes.io/component"]): each
            for each in filter(None, yaml.safe_load_all(done.stdout))
        }

    return rendered
