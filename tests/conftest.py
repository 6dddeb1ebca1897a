import gc
import os
from collections import Counter
from pathlib import Path

import pytest

from steward.core import state
from steward.core.settings import ENVIRONMENT
from tests.support.state import CompiledStatements

# Keeps the Snowflake connector from probing cloud metadata addresses.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
# A developer's own model, tokens or state database must never be reached from a test.
for name in (*ENVIRONMENT, "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
    os.environ.pop(name, None)
os.environ["STEWARD_EMBEDDINGS"] = "off"  # so that no test downloads a model by accident
# The workers already fill the cores, and idle BLAS threads spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(200_000, 3, 5)

pytest_plugins = ["tests.support.postgres", "tests.support.warehouses"]

# Files with few tests that take long. Left until last, one would keep the other workers idle.
SLOW_FILES = {
    "tests/agent/analyses/journeys/test_real_data.py",
    "tests/agent/metrics/test_random_questions.py",
    "tests/agent/test_any_query.py",
    "tests/bot/console/test_gates.py",
    "tests/bot/forms/test_console_form.py",
    "tests/bot/scale/test_faults.py",
    "tests/bot/server/test_server.py",
    "tests/bot/service/test_erasure_of_parts.py",
    "tests/bot/service/test_killed_init.py",
    "tests/bot/service/test_loads.py",
    "tests/deploy/test_release.py",
    "tests/knowledge_ingest/test_dbt_metricflow.py",
    "tests/policy/changes/test_no_accident_opens_data.py",
    "tests/policy/guard/test_meaning.py",
    "tests/policy/oracle/test_generated.py",
    "tests/policy/oracle/test_public_queries.py",
}


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would order files by their count of tests alone


def pytest_collection_modifyitems(config, items):
    """For xdist: the slow files first, then those with the most tests."""
    if hasattr(config, "workerinput"):
        sizes = Counter(item.path for item in items)
        slow = {config.rootpath / name for name in SLOW_FILES}
        items.sort(key=lambda item: (item.path not in slow, -sizes[item.path], item.path))


def pytest_collection_finish():
    """Spares the collector from walking all that was imported, again and again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def compile_each_statement_once():
    """As in a running Steward, which has one engine where the tests make thousands."""
    create, compiled = state._create_engine, CompiledStatements(2000)

    def sharing(url):
        engine = create(url)
        if engine.dialect.name == "sqlite":
            engine.update_execution_options(compiled_cache=compiled)
        return engine

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(state, "_create_engine", sharing)
        yield


@pytest.fixture(scope="session", autouse=True)
def trust_no_certificate(tmp_path_factory):
    """Each HTTP client would load all of the system's, and no test leaves this machine."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SSL_CERT_FILE", raising=False)
        patch.setenv("SSL_CERT_DIR", str(tmp_path_factory.mktemp("certificates")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder
