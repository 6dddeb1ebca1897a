import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE bills AS FROM (VALUES
  (1, DATE '2021-03-09', 10), (2, DATE '2021-03-10', 200), (3, DATE '2021-03-11', 3000)
) AS t (id, due_on, amount)
"""
CATALOG = """
timezone: {zone}
metrics:
  overdue: {{table: bills, sql: sum(amount), filter: due_on < current_date}}
  payable: {{table: bills, sql: sum(amount), filter: due_on <= now()}}
  payable_here: {{table: bills, sql: sum(amount), filter: due_on <= localtimestamp}}
  payable_at_start: {{table: bills, sql: sum(amount), filter: due_on <= transaction_timestamp()}}
"""


@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_a_definition_reads_the_questions_today_for_the_clock(tmp_path, zone):
    with business(tmp_path, SETUP, CATALOG.format(zone=zone), "2021-03-10") as ask:
        assert ask.rows({"measures": [{"metric": "overdue"}]}) == [(10,)]
        assert ask.rows({"measures": [{"metric": "payable"}]}) == [(210,)]
        assert ask.rows({"measures": [{"metric": "payable_here"}]}) == [(210,)]
        assert ask.rows({"measures": [{"metric": "payable_at_start"}]}) == [(210,)]
        ask.today = None
        assert ask.rows({"measures": [{"metric": "overdue"}]}) == [(3210,)]
