"""Figures in the unit that the question names."""

import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE calls AS SELECT * FROM (VALUES
  ('Ann', DATE '2025-05-01', 1800), ('Ann', DATE '2025-05-02', 3600), ('Bo', DATE '2025-06-01', 900)
) t(agent, made_on, duration);
CREATE TABLE parcels AS SELECT * FROM (VALUES (2, 500, 3), (1, 2500, 4)) t(quantity, weight, rate);
"""
CATALOG = """
tables:
  calls: {time: made_on, columns: {duration: {unit: seconds}}}
  parcels: {columns: {weight: {unit: g}}}
metrics:
  airtime: {table: calls, sql: sum(duration), time: made_on}
  load: {table: parcels, sql: sum(quantity * weight)}
  postage: {table: parcels, sql: sum(rate * weight)}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("calls"), SETUP, CATALOG, "2025-06-10") as chat:
        yield chat


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        (["airtime in May in hours"], "1.5 hours"),
        (["airtime in hours", "in minutes"], "105 minutes"),
        (["airtime in hours", "in June"], "0.25 hours"),
        (["top agent by airtime in minutes"], "90 minutes"),
        (["airtime 以分钟为单位"], "105 分钟"),
        (["average weight in kg"], "1.5 kg"),
        (["load"], "3,500 g"),
        (["load in tonnes"], "0.0035 t"),
        (["postage"], "11,500."),
    ],
)
def test_a_figure_comes_in_its_unit(ask, messages, said):
    assert said in ask(*messages).text


def test_a_unit_that_does_not_fit_is_not_dropped(ask):
    assert not ask("airtime in kg").evidence
    refused = ask({"measures": [{"metric": "airtime", "unit": "kg"}]})
    assert not refused.evidence
    assert "cannot show airtime in that unit" in refused.text
