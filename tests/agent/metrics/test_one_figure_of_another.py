from tests.support.metrics import business

SETUP = """
CREATE TABLE shifts AS FROM (VALUES (1, 'a', 9, false), (2, 'b', 2, true), (3, 'a', 1, true))
AS t (id, ward, pay, is_extra)
"""
CATALOG = """
metrics:
  wages: {table: shifts, sql: sum(pay)}
  overtime: {table: shifts, sql: sum(pay), filter: is_extra}
dimensions:
  ward: {sql: shifts.ward}
"""


def test_a_ranking_does_not_take_one_figure_of_another_for_two(tmp_path):
    with business(tmp_path, SETUP, CATALOG, "2024-01-01") as ask:
        assert ask("top 1 ward by wages of overtime").status == "clarify"
        assert ask.rows("top 1 ward by overtime") == [("b", 2)]
        assert ask("top 1 ward by wages and overtime").status == "answered"
