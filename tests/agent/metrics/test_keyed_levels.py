"""A key lets a per-entity series be read in one scan, and changes none of its figures."""

import pytest

from tests.support.metrics import business

SETUP = """
CREATE TABLE tanks AS SELECT range::INT AS id, 'site ' || range % 2 AS site, range = 3 AS is_mock
  FROM range(6);
CREATE TABLE uses AS SELECT id AS tank_id, ['oil', 'gas'][1 + (id + v) % 2] AS fuel,
  DATE '2024-01-01' + (v * 50)::INT AS since, DATE '2024-01-01' + (v * 50 + 50)::INT AS until
  FROM tanks, range(3) AS versions(v);
CREATE TABLE dips AS SELECT nullif(range % 7, 6)::INT AS tank_id,
  TIMESTAMP '2024-01-01' + to_hours(range * 61) AS taken_at,
  CASE WHEN range % 5 > 0 THEN (range * 37 % 101)::INT END AS depth,
  ['open', 'shut', NULL][1 + range % 3] AS valve, range % 4 AS next_time
  FROM range(50) WHERE range % 11 > 1;
CREATE TABLE tills (till TEXT, day DATE, cash INT);
INSERT INTO tills VALUES ('a', '2024-01-05', 10), ('a', '2024-01-20', NULL), ('a', '2024-03-02', 7),
  ('b', '2024-01-20', 300), ('b', '2024-02-01', 200), ('c', '2024-01-20', 4000);
"""
CATALOG = """
tables:
  tanks: {key: [id], mandatory_filter: not is_mock, filter_carries: true}
  dips: {key: DIP_KEY}
  tills: {key: TILL_KEY, columns: {till: {pii: name}}}
joins:
  - {many: dips.tank_id, one: tanks.id}
  - {many: dips.tank_id, one: uses.tank_id, valid: [since, until]}
metrics:
  held: &held {table: dips, sql: sum(depth), time: taken_at, over_time: last, per: tank_id}
  lapsing: {<<: *held, carry: false}
  opening: {<<: *held, carry: false, over_time: first}
  held_at_first: {of: held, over_time: first}
  held_on_average: {of: held, over_time: average}
  held_before: {of: held, offset: 1 month}
  filled: {<<: *held, sql: count(distinct tank_id), filter: depth > 30 and next_time > 0}
  float: &float {table: tills, sql: sum(cash), time: day, over_time: last, per: till}
  counted: {<<: *float, carry: false}
dimensions: {site: {sql: tanks.site}, valve: {sql: dips.valve}, fuel: {sql: uses.fuel}}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  fitter: {grants: [{tables: [tanks, uses, tills]}, {tables: [dips], rows: tank_id < 3}]}
users: {admin: {roles: [owner]}, fitter: {roles: [fitter]}}
"""
MONTHLY = {"grain": "month", "period": {"start": "2024-01-01", "end": "2024-03-31"}}
SHAPES = [
    MONTHLY | {"groups": [{"name": "site"}, {"name": "valve"}]},
    MONTHLY | {"groups": [{"name": "fuel"}], "zone": "Asia/Tokyo"},
    {
        "grain": "week",
        "period": {"start": "2024-02-07", "end": "2024-04-20"},
        "filters": [{"field": {"name": "valve"}, "values": ["open"]}],
    },
]


def _project(folders, dip_key, till_key):
    catalog = CATALOG.replace("DIP_KEY", dip_key).replace("TILL_KEY", till_key)
    return business(folders.mktemp("keyed"), SETUP, catalog, "2024-04-25", POLICY)


@pytest.fixture(scope="module")
def keyed(tmp_path_factory):
    with _project(tmp_path_factory, "[tank_id, taken_at]", "[till, day]") as chat:
        yield chat


@pytest.fixture(scope="module")
def loose(tmp_path_factory):
    """Its keys have a further column, and so allow ties."""
    with _project(tmp_path_factory, "[tank_id, taken_at, valve]", "[till, day, cash]") as chat:
        yield chat


def is_one_scan(answer):
    return "entity_dates" not in answer.evidence[0].sql


@pytest.mark.parametrize(
    "metric",
    ["held", "lapsing", "opening", "held_at_first", "held_on_average", "held_before", "filled"],
)
def test_one_scan_gives_the_figures_of_two(keyed, loose, metric):
    for shape, asker in [*((shape, "admin") for shape in SHAPES), (SHAPES[0], "fitter")]:
        query = {"measures": [{"metric": metric}], **shape}
        one, two = keyed(query, asker=asker), loose(query, asker=asker)
        assert one.status == two.status == "answered", (one.text, two.text)
        assert not is_one_scan(two)
        assert is_one_scan(one) or (metric, shape["grain"]) == ("held_before", "week")
        assert any(row[-1] for row in two.evidence[0].rows)
        assert sorted(one.evidence[0].rows, key=str) == sorted(two.evidence[0].rows, key=str)


@pytest.mark.parametrize(
    ("metric", "figures"), [("float", [4300, 4200, 4207]), ("counted", [4300, 200, 7])]
)
def test_a_blank_in_the_last_row_is_not_passed_over(keyed, metric, figures):
    answer = keyed({"measures": [{"metric": metric}], **MONTHLY})
    assert is_one_scan(answer)
    assert [row[-1] for row in answer.evidence[0].rows] == figures


def test_a_masked_key_is_not_relied_on(keyed, loose):
    query = {"measures": [{"metric": "float"}], **MONTHLY}
    one, two = keyed(query, asker="fitter"), loose(query, asker="fitter")
    assert one.text == two.text
    assert [each.sql for each in one.evidence] == [each.sql for each in two.evidence]
