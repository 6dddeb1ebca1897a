"""Scales, units in questions, arithmetic and spellings."""

import pytest

from steward.bot.service.setup import init_project
from tests.support.metrics import Business, business

DATA = """
CREATE TABLE invoices (id INT, plan TEXT, issued_on DATE, amount_cents INT, fee INT, seats INT,
    discount DOUBLE, rebate DOUBLE, tax_pct DOUBLE, spread INT);
INSERT INTO invoices VALUES
    (1, 'Basic', '2026-05-01',   10050, 100, 1, 0.05, 0.2, 10, 25),
    (2, 'Basic', '2026-05-02',   30000, 300, 3, 0.10, 0.0, 20, 50),
    (3, 'Plus',  '2026-06-03', 6000000, 900, 4, 0.25, 0.5, 30, 150);
CREATE TABLE calls (id INT, agent TEXT, duration_seconds INT, made_on DATE);
INSERT INTO calls VALUES (1, 'Ann', 30, '2026-06-01'), (2, 'Ann', 300, '2026-06-02'),
    (3, 'Bo', 301, '2026-06-03'), (4, 'Bo', 7200, '2026-06-04');
CREATE TABLE parcels (id INT, weight INT, height INT, budget INT);
INSERT INTO parcels VALUES (1, 500, 3, 2), (2, 2000, 4, 40), (3, 2500, 5, 700);
CREATE TABLE ads (id INT, campaign TEXT, clicks INT, cost INT, extra INT);
INSERT INTO ads VALUES (1, 'Spring', 10, 20, NULL), (2, 'Summer', 5, 25, 1),
    (3, 'Autumn', 0, 3, NULL), (4, 'Winter', 0, NULL, NULL);
CREATE TABLE pints (id INT, town TEXT, style TEXT, pub TEXT, litres INT);
INSERT INTO pints VALUES (1, 'York', 'Stout', 'Fox''s', 1), (2, 'Hull', 'stout', 'Fox’s', 2),
    (3, 'Hull', 'STOUT ', 'Foxs', 4), (4, 'York', 'Pale', 'Bell', 8),
    (5, 'Hull', 'pale', 'Bell', 16), (6, 'York', NULL, 'Bell', 32);
"""
CATALOG = """
currency: USD
tables:
  invoices:
    key: id
    time: issued_on
    columns:
      amount_cents: {unit: cents, role: measure}
      discount: {unit: fraction}
      tax_pct: {unit: percent}
      spread: {unit: basis points}
      seats: {unit: whatever the contract says}
  calls: {key: id, time: made_on, columns: {duration_seconds: {unit: seconds, role: measure}}}
  parcels: {key: id, columns: {weight: {unit: g}, budget: {unit: thousands of USD}}}
metrics:
  revenue: {table: invoices, sql: sum(amount_cents), time: issued_on}
  in_dollars: {table: invoices, sql: sum(amount_cents) / 100.0, format: currency}
  said_twice: {table: invoices, sql: sum(amount_cents) / 100.0, unit: cents}
  by_row: {table: invoices, sql: sum(amount_cents * 0.01)}
  monthly: {table: invoices, sql: sum(amount_cents) / 1200}
  taxes: {table: invoices, sql: sum(amount_cents * tax_pct / 100)}
  fees: {table: invoices, sql: sum(fee), unit: cents}
  bills: {table: invoices, sql: count(*)}
  per_bill: {formula: revenue / bills}
  kept: {formula: in_dollars - fees}
  old_style: {formula: (revenue - fees) / 100}
  yearly: {formula: fees * 12, unit: cents}
  take: {formula: fees / revenue, format: percent}
  mean_spread: {table: invoices, sql: avg(spread), unit: bps}
  mean_tax: {table: invoices, sql: avg(tax_pct), format: percent}
  talk_minutes: {table: calls, sql: sum(duration_seconds) / 60}
  cpc: {table: ads, sql: sum(cost) / sum(clicks)}
  outlay: {table: ads, sql: sum(cost) + sum(extra)}
  dear_ads: {table: ads, sql: count(*), filter: cost / clicks > 4}
dimensions:
  click_price: {sql: ads.cost / ads.clicks}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  hull: {grants: [{tables: [pints], rows: town = 'Hull'}]}
users: {admin: {roles: [owner]}, hull: {roles: [hull]}}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with business(tmp_path_factory.mktemp("units"), DATA, CATALOG, "2026-06-17", POLICY) as chat:
        index = chat.project.catalogs.current().values
        index.replace("pints", "style", ["Stout", "stout", "STOUT ", "Pale", "pale"])
        index.replace("pints", "pub", ["Fox's", "Fox’s", "Foxs", "Bell"])
        index.replace("pints", "town", ["York", "Hull"])
        yield chat


def metric(name, **more):
    return {"measures": [{"metric": name}], **more}


@pytest.mark.parametrize(
    ("name", "figure", "text"),
    [
        ("revenue", 60400.5, "$60,400.50"),
        ("in_dollars", 60400.5, "$60,400.50"),
        ("said_twice", 60400.5, "$60,400.50"),
        ("by_row", 60400.5, "$60,400.50"),
        ("monthly", 60400.5 / 12, "$5,033.38"),
        ("taxes", 10.05 + 60 + 18000, "$18,070.05"),
        ("fees", 13, "$13.00"),
        ("per_bill", 60400.5 / 3, "$20,133.50"),
        ("kept", 60387.5, "$60,387.50"),
        ("old_style", 60387.5, "$60,387.50"),
        ("yearly", 156, "$156.00"),
        ("take", 13 / 60400.5, "0.0215%"),
        ("mean_spread", 0.0075, "0.8%"),
        ("mean_tax", 0.2, "20.0%"),
        ("talk_minutes", 7831 / 60, "130.52."),
    ],
)
def test_a_metric_is_scaled_exactly_once(ask, name, figure, text):
    answer = ask(metric(name))

    assert answer.evidence[0].rows[0][0] == pytest.approx(figure)
    assert text in answer.text


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("total amount", "Total amount came to $60,400.50."),
        ("average duration", "Average duration came to 1,957.75 seconds."),
        ("平均 duration", "1,957.75 秒"),
        ("total weight", "Total weight came to 5,000 g."),
        ("total budget", "Total budget came to $742,000.00."),
        ("average tax pct", "Average tax pct came to 20%."),
        ("total seats", "Total seats came to 8."),
    ],
)
def test_a_column_is_given_with_its_unit(ask, question, text):
    assert text in ask(question).text


@pytest.mark.parametrize(
    ("question", "count", "reading"),
    [
        ("how many invoices with amount over $50,000", 1, "amount is over $50,000"),
        ("how many invoices with amount over 200", 2, "$200"),
        ("how many invoices with amount over 200 dollars", 2, "$200"),
        ("how many invoices with amount cents over 20000", 2, "$200"),
        ("how many invoices with amount under 20000 cents", 1, "$200"),
        ("how many invoices with amount between $100.50 and $300", 2, "$100.50"),
        ("how many invoices with amount of $300", 1, "$300"),
        ("how many invoices where amount is 300", 1, "$300"),
        ("how many invoices with discount over 10%", 1, "10%"),
        ("how many invoices with discount over 7", 2, "7%"),
        ("how many invoices with rebate over 30%", 1, "0.3"),
        ("how many invoices with tax pct over 15%", 2, "15%"),
        ("how many invoices with spread over 1%", 1, "100 bps"),
        ("how many calls longer than 5 minutes", 2, "300 seconds"),
        ("how many calls over an hour", 1, "3,600 seconds"),
        ("how many calls with duration of at least 5 min", 3, "300 seconds"),
        ("how many calls with duration under 5m", 1, "300 seconds"),
        ("how many calls with duration between 30 seconds and 5 minutes", 2, "300 seconds"),
        ("how many calls with duration over 1 minute and under 1 hour", 2, "3,600 seconds"),
        ("how many calls with duration of 2 hours or more", 1, "7,200 seconds"),
        ("how many calls with duration under 2 days", 4, "172,800 seconds"),
        ("duration 超过5分钟的 calls 数量", 2, "300 秒"),
        ("how many parcels over 2 kg", 1, "2,000 g"),
        ("how many parcels heavier than 1.5kg", 2, "1,500 g"),
        ("how many parcels with weight over 5 pounds", 1, "2,267.96 g"),
        ("how many parcels with budget over $30k", 2, "$30,000"),
    ],
)
def test_a_number_is_put_into_the_columns_unit(ask, question, count, reading):
    answer = ask(question)

    assert answer.status == "answered", answer.text
    assert answer.evidence[0].rows[0][0] == count
    assert reading in answer.reading


def test_a_threshold_is_in_the_unit_of_the_figure(ask):
    assert ask.rows("plans with revenue over $400") == [("Plus", 60000), ("Basic", 400.5)]
    assert ask.rows("plans with revenue over 401") == [("Plus", 60000)]
    assert ask.rows("agents with total duration over 2 hours") == [("Bo", 7501)]


def test_an_alerts_limit_takes_a_unit(ask):
    answer = ask("alert me when daily total duration is above 2 hours")

    assert "above 7,200 seconds" in answer.text


def test_a_task_holds_the_unit_and_a_follow_up_keeps_it(ask):
    longer = {"field": {"name": "calls.duration_seconds"}, "test": "gt", "values": [5]}
    task = {"measures": [{"rows_of": "calls"}], "filters": [longer | {"unit": "minutes"}]}

    assert ask.rows(task) == [(2,)]
    assert ask.rows(task, "by agent") == [("Bo", 2)]
    assert ask.rows(task | {"filters": [longer]}) == [(4,)]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("how many calls with duration over 2 kg", "in seconds"),
        ("how many calls with duration over $5", "in seconds"),
        ("how many invoices with amount over €200", "in USD"),
        ("how many invoices with amount over 10%", "in cents"),
        ("how many invoices with seats over 10%", "doesn't say what unit"),
        ("how many parcels with height over 4 cm", "doesn't say what unit"),
        ("how many parcels with budget over 30", "in thousands"),
    ],
)
def test_a_unit_that_does_not_fit_is_asked_back(ask, question, cause):
    answer = ask(question)

    assert answer.status == "clarify"
    assert cause in answer.text


def test_a_division_by_zero_has_no_value(ask):
    assert ask.rows("top 1 campaign by cpc") == [("Summer", 5)]
    assert ask.rows("campaigns with cpc over 4") == [("Summer", 5)]
    assert ask.rows("dear ads") == [(1,)]
    assert set(ask.rows("number of ads by click price")) == {(2, 1), (5, 1), (None, 2)}


def test_an_empty_part_does_not_blank_a_sum(ask):
    rows = ask.rows("outlay by campaign")

    assert rows == [("Summer", 26), ("Spring", 20), ("Autumn", 3), ("Winter", None)]


def test_every_engine_divides_alike(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    (tmp_path / "project/catalog/own.yaml").write_text(
        """
        metrics:
          share: {table: orders, sql: "round(count(*) / sum(customer_id - 1), 2)"}
          both: {table: orders, sql: "sum(id) + sum(CASE WHEN id > 3 THEN id END)"}
          billed: {table: orders, sql: sum(id), unit: cents}
        """
    )
    measures = [{"metric": name} for name in ("share", "both", "billed")]
    with Business(tmp_path / "project", "2024-03-01") as ask:
        rows = ask.rows({"measures": measures, "groups": [{"name": "orders.customer_id"}]})

    assert rows == [(2, 1, 3, 0.03), (3, 0.5, 8, 0.04), (1, None, 3, 0.03)]


def test_spellings_of_a_value_are_one_group(ask):
    assert ask.rows("total litres by style") == [(None, 32), ("Pale", 24), ("Stout", 7)]
    assert ask.rows("total litres by pub") == [("Bell", 56), ("Foxs", 4), ("Fox's", 3)]
    assert ask.rows("total litres for Fox’s") == [(3,)]
    assert ask.rows("number of distinct styles") == [(2,)]
    assert "CASE" not in ask("total litres by town").evidence[0].sql
    assert [row[2] for row in ask.rows("list pints")][:3] == ["Stout", "stout", "STOUT "]


def test_amounts_written_with_a_currency_are_loaded_as_numbers(tmp_path):
    (tmp_path / "fares.csv").write_text(
        "id,fare,tip,runtime\n1,USD 5.00, $ 5.00 ,PHP 7\n2,USD 7.00, $ -   ,PHP 8\n"
    )
    init_project(tmp_path / "project", tmp_path / "fares.csv")
    with Business(tmp_path / "project", "2026-06-17") as ask:
        assert ask.rows("list fares") == [(1, 5, 5, "PHP 7"), (2, 7, 0, "PHP 8")]


def test_spellings_in_hidden_rows_are_not_shown(ask):
    answer = ask("total litres by style", asker="hull")

    assert answer.evidence[0].rows == (("pale", 16), ("stout", 6))
    assert "Stout" not in answer.model_dump_json()
    assert "Pale" not in answer.model_dump_json()
