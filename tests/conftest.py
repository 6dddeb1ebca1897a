import gc
import os
from pathlib import Path

import pytest

from steward.core.settings import ENVIRONMENT

# Keeps the Snowflake connector from probing cloud metadata addresses.
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"
# A developer's own model, tokens or state database must never be reached from a test.
for name in (*ENVIRONMENT, "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"):
    os.environ.pop(name, None)
os.environ["STEWARD_EMBEDDINGS"] = "off"  # so that no test downloads a model by accident

pytest_plugins = ["tests.support.postgres", "tests.support.warehouses"]


def pytest_collection_finish():
    """Spares the collector from walking all that was imported, again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder
