"""A row goes to a far table the way that its parent does."""

from tests.support.metrics import business

SETUP = """
CREATE TABLE firms AS FROM (VALUES (1, 'North'), (2, 'South')) t(id, region);
CREATE TABLE deals AS FROM (VALUES (1, 2)) t(id, firm_id);
CREATE TABLE bills AS FROM (VALUES (1, 1, 1)) t(id, firm_id, deal_id);
CREATE TABLE credits AS FROM (VALUES (1, 1, 30)) t(id, bill_id, amount);
"""
CATALOG = """
joins:
  - {many: deals.firm_id, one: firms.id}
  - {many: bills.firm_id, one: firms.id}
  - {many: bills.deal_id, one: deals.id}
  - {many: credits.bill_id, one: bills.id}
metrics: {credited: {table: credits, sql: sum(amount)}}
"""


def test_a_parents_direct_join_beats_its_longer_way(tmp_path):
    with business(tmp_path, SETUP, CATALOG, "2025-01-01") as ask:
        assert ask.rows("credited by region") == [("North", 30)]
