"""A seeded slice of what `benchmarks/oracle.py` runs in full."""

import pytest

from tests.support.oracle import corpora
from tests.support.oracle.survey import survey


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize(("corpus", "name"), [(corpora.spider, "tvshow"), (corpora.tpc, "tpch")])
def test_no_difference_leak_or_refusal(dialect, corpus, name, shared_data, tmp_path, request):
    server = request.getfixturevalue("postgres_server") if dialect == "postgres" else None
    _, tables, queries = next(found for found in corpus(shared_data, dialect) if found[0] == name)

    counts, faults = survey(tmp_path, tables, list(dict.fromkeys(queries)), 1, "slice", server)

    assert faults == []
    assert counts["unrestricted: stopped by the guard"] == 0
    assert counts["restricted: same, with values"] > 0
