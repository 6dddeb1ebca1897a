"""Amounts in several currencies, with and without a table of rates."""

import pytest

from steward.bot.service.setup import init_project
from steward.core.errors import ConfigError
from tests.support.metrics import Business, business
from tests.support.model import GIVE_UP, finish, query, scripted_model
from tests.support.projects import make_project

DATA = """
CREATE TABLE orders (id INT, shop TEXT, placed_on DATE, currency TEXT, amount INT, amount_usd INT,
    fx_rate DOUBLE);
INSERT INTO orders VALUES
    (1, 'Quay', '2026-04-10', 'EUR',   40,  44, 1.1), (2, 'Quay', '2026-05-02', 'USD', 100, 100, 1),
    (3, 'Mall', '2026-05-03', 'JPY', 9000,  90, .01), (4, 'Mall', '2026-05-04', 'usd',  50,  50, 1),
    (5, 'Quay', '2026-05-20', 'EUR',   80, 120, 1.5),
    (6, 'Mall', '2026-03-01', 'CHF',  10,  11, 1.1);
CREATE TABLE order_lines (id INT, order_id INT, quantity INT, price INT);
INSERT INTO order_lines VALUES (1, 2, 2, 50), (2, 3, 3, 3000), (3, 5, 1, 80);
CREATE TABLE rates (code TEXT, day DATE, worth DOUBLE, buys DOUBLE);
INSERT INTO rates VALUES ('EUR', '2026-04-01', 1.25, 0.8), ('EUR', '2026-05-20', 2, 0.5),
    ('EUR', '2026-05-20', 2, 0.5), ('EUR', '2026-05-21', 4, 0.25), ('JPY', '2026-05-01', 0.01, 100),
    ('CHF', '2026-03-02', 1, 1);
"""
CATALOG = """
currency: USD
tables:
  orders: {key: id, time: placed_on}
  order_lines: {key: id}
joins: [{many: order_lines.order_id, one: orders.id}]
metrics:
  sales: {table: orders, sql: sum(amount), time: placed_on, format: currency}
  booked: {table: orders, sql: sum(amount * fx_rate), time: placed_on, format: currency}
  dollars: {table: orders, sql: sum(amount_usd), time: placed_on, unit: USD}
  gap: {formula: sales - dollars}
  quotes: {table: rates, sql: count(*)}
  goods: {table: order_lines, sql: sum(quantity * price), time: orders.placed_on}
  big_orders: {table: orders, sql: count(*), filter: "metric('goods', id) > 95"}
"""
RATES = "exchange_rates: {table: rates, currency: code, date: day, multiply_by: worth}"
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  quay: {grants: [{tables: [orders], rows: shop = 'Quay'}]}
  blind: {grants: [{tables: [orders], columns: {currency: hidden}}]}
  board: {grants: [{tables: [orders]}], metrics_only: true, min_group_size: 2}
users:
  admin: {roles: [owner]}
  quay: {roles: [quay]}
  blind: {roles: [blind]}
  board: {roles: [board]}
"""


def project(folder, rates=""):
    chat = business(folder, DATA, CATALOG + rates, "2026-06-17", POLICY)
    index = chat.project.catalogs.current().values
    index.replace("orders", "currency", ["EUR", "USD", "usd", "JPY", "CHF"])
    return chat


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with project(tmp_path_factory.mktemp("apart")) as chat:
        yield chat


@pytest.fixture(scope="module")
def converting(tmp_path_factory):
    with project(tmp_path_factory.mktemp("rates"), RATES) as chat:
        yield chat


def test_several_currencies_are_kept_apart(ask):
    answer = ask("sales in May")

    assert set(answer.evidence[0].rows) == {("EUR", 80), ("JPY", 9000), ("USD", 150)}
    assert "€80.00, ¥9,000 and $150.00" in answer.text
    assert answer.chart is None
    assert set(ask.rows("goods")) == {("EUR", 80), ("JPY", 9000), ("USD", 100)}
    assert set(ask.rows("average amount in May")) == {("EUR", 80), ("JPY", 9000), ("USD", 75)}


def test_one_currency_is_labelled_as_itself(ask):
    assert "€40.00" in ask("sales in April").text
    assert "€40.00" in ask("sales in May", "and in April?").text
    assert "¥9,000" in ask("total amount for JPY").text


def test_other_numbers_add_up(ask):
    assert ask.rows("total amount usd in May") == [(360,)]
    assert ask.rows("booked in May") == [(360,)]
    assert ask.rows("total quantity") == [(6,)]
    assert ask.rows("how many orders with amount over 0") == [(6,)]


def test_a_ranking_is_within_each_currency(ask):
    rows = ask.rows("top 1 shop by sales in May")

    assert rows == [("Quay", "EUR", 80), ("Mall", "JPY", 9000), ("Quay", "USD", 100)]


def test_a_number_is_compared_in_one_currency(ask):
    assert ask.rows("how many orders with amount over €50") == [(1,)]
    assert ask.rows("how many orders with amount over $40") == [(2,)]
    assert set(ask.rows("how many orders with amount over 90")) == {("JPY", 1), ("USD", 1)}
    assert "GBP" in ask("how many orders with amount over £50").text


@pytest.mark.parametrize(
    "question",
    [
        "shops with sales over 60",
        "share of sales by shop",
        "top 2 orders by amount",
        "why did sales change in May",
        "alert me when daily sales is below 100",
    ],
)
def test_what_cannot_be_split_asks_for_a_currency(ask, question):
    answer = ask(question)

    assert answer.status == "clarify"
    assert "Which currency" in answer.text


def test_the_chosen_currency_limits_the_rows(ask):
    answer = ask("shops with sales over 60", "USD")

    assert answer.evidence[0].rows == (("Quay", 100),)
    assert "Amounts in CHF, EUR or JPY are not included." in answer.notices


def test_a_dashboard_tile_is_split(ask):
    answer = ask("build a dashboard of sales for May")

    assert "€80.00, ¥9,000 and $150.00" in answer.text


def test_a_figure_without_a_currency_stands_beside_the_chosen_one(ask):
    assert ask.rows("sales and quotes", "EUR") == [(120, 6)]


def test_a_formula_does_not_set_euros_against_dollars(ask, converting):
    for question in ("gap in April", "gap in May"):
        assert "different currencies" in ask(question).text
    assert ask.rows("gap for USD") == [(0,)]
    assert converting.rows("gap in April") == [(50 - 44,)]


def test_restricted_people_get_no_mixed_total(ask):
    own = ask("sales", asker="quay")
    assert set(own.evidence[0].rows) == {("EUR", 120), ("USD", 100)}
    assert "JPY" not in own.model_dump_json()

    blind = ask("sales", asker="blind")
    assert (blind.status, blind.evidence) == ("refused", ())

    # Only the euros are enough orders to be shown, and the others must not be added to them.
    assert "€120.00" in ask("sales", asker="board").text
    assert ask("sales in May", asker="board").status == "refused"


def test_a_row_takes_the_latest_rate_on_or_before_its_date(converting):
    assert "$400.00" in converting("sales in May").text  # 100 + 90 + 50 + 80 * 2
    assert converting.rows("sales in April") == [(50,)]
    assert converting.rows("goods") == [(350,)]
    assert converting.rows("booked in May") == [(360,)]
    assert converting.rows("how many orders with amount over $95 in May") == [(2,)]
    assert converting.rows("top 1 shop by sales in May") == [("Quay", 260)]


def test_a_row_without_a_rate_stops_the_figure(converting):
    for question in ("sales", "how many orders with amount over 5"):
        answer = converting(question)
        assert (answer.status, answer.evidence) == ("clarify", ())
        assert "CHF" in answer.text
    assert converting.rows("sales excluding CHF") == [(450,)]


def test_someone_who_cannot_read_the_rates_gets_a_split(converting):
    assert set(converting.rows("sales", asker="quay")) == {("EUR", 120), ("USD", 100)}


def test_undated_rates_quoted_the_other_way(tmp_path):
    with project(
        tmp_path, "exchange_rates: {table: rates, currency: code, divide_by: buys}"
    ) as ask:
        assert ask.rows("sales excluding EUR") == [(250,)]
        assert "EUR" in ask("sales").text  # it has several rates, and no date to choose by


def test_a_mistake_in_the_rates_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"exchange_rates\.multiply_by.*worth"):
        project(tmp_path, RATES.replace("worth", "worht"))


def test_each_currency_has_its_own_smallest_unit(tmp_path):
    data = """
    CREATE TABLE charges (id INT, currency TEXT, amount INT, fee INT);
    INSERT INTO charges VALUES (1, 'usd', 250, 100), (2, 'jpy', 250, 100), (3, 'kwd', 250, 100);
    """
    catalog = "tables: {charges: {columns: {amount: {unit: minor units}, fee: {unit: cents}}}}"
    with business(tmp_path, data, catalog, "2026-06-17") as ask:
        assert set(ask.rows("total amount")) == {("usd", 2.5), ("jpy", 250), ("kwd", 0.25)}
        assert ask.rows("how many charges with amount over ¥200") == [(1,)]
        assert any("JPY and KWD as hundredths" in each for each in ask("total fee").notices)


def test_a_limit_on_each_entitys_total_needs_one_currency(ask, converting):
    assert "different currencies" in ask("big orders").text
    assert converting.rows("big orders") == [(2,)]  # $100 and €80 at 2, and not ¥9,000


IS_CAUGHT = {
    "SELECT shop, avg(o.amount) FROM orders AS o GROUP BY 1": True,
    "SELECT sum(price) FROM order_lines": True,
    "SELECT sum(t) FROM (SELECT currency, sum(amount) AS t FROM orders GROUP BY 1)": True,
    "SELECT currency, sum(amount) FROM orders GROUP BY 1": False,
    "SELECT sum(amount) FROM orders WHERE id IN (1, 5)": False,
    "SELECT sum(amount * fx_rate), sum(amount_usd) FROM orders": False,
    "SELECT sum(CASE WHEN currency = 'EUR' THEN amount END) FROM orders": False,
}


def test_a_models_sql_that_adds_currencies_is_caught(tmp_path):
    with scripted_model() as model:
        settings = f"model: {{name: scripted, base_url: '{model.url}', voting: never}}"
        make_project(tmp_path, DATA, CATALOG, settings=settings).__exit__()
        with Business(tmp_path, "2026-06-17") as ask:
            for sql, is_caught in IS_CAUGHT.items():
                model.replies = [query(sql), finish(), GIVE_UP, GIVE_UP]
                answer = ask("ponder")
                assert ("different currencies" in answer.text) == is_caught, sql
                assert bool(answer.evidence) != is_caught, sql


def test_every_engine_converts_alike(engine, tmp_path):
    """The shop's customers stand in for rates: each state is a currency, and each id a rate."""
    init_project(tmp_path / "project", engine.url)
    (tmp_path / "project/catalog/own.yaml").write_text(
        """
        currency: USD
        exchange_rates: {table: customers, currency: state, date: born, divide_by: id}
        joins: [{many: orders.customer_id, one: customers.id}]
        tables: {orders: {time: placed_at, columns: {amount: {currency: customers.state}}}}
        metrics:
          sales: {table: orders, sql: sum(amount), filter: customer_id < 3}
          everything: {table: orders, sql: sum(amount)}
        """
    )
    with Business(tmp_path / "project", "2024-03-01") as ask:
        assert ask.rows("sales") == [(35.3,)]  # at the rate of 1990, and not that of 1985
        assert "São Paulo" in ask("everything").text
