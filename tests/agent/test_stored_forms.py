"""Dates held as numbers, and values in a column too large to index, from `init` to an answer."""

from contextlib import closing
from urllib.parse import urlsplit

import duckdb
import pytest

from steward.bot.service.setup import init_project
from steward.catalog.values import MAX_INDEXED_VALUES
from tests.support.metrics import Business

PARCELS = f"""
SELECT i AS parcel_id, 'TRK-' || (100000 + i) AS tracking, i % 97 AS weight,
    'Quay ' || translate(CAST(i AS TEXT), '0123456789', 'abcdefghij') AS stop,
    ['north', 'south'][1 + i % 2] AS depot
FROM range({MAX_INDEXED_VALUES + 1}) AS t (i)
"""
FILES = {
    "scans.csv": "posted,lot_no,pages\n20240125,20240125,3\n20240201,20240201,4\n"
    "20240301,20240301,5\n0,20240401,9\n",
    "pings.jsonl": '{"created": 1706195400.5, "bytes": 3}\n{"created": 1706800000.25, "bytes": 4}',
    "taps.csv": "event_timestamp,clicks\n1706195400000123,3\n1706800000000456,4\n",
    "rents.csv": "billed month,rent\nJan 2024,3\nFeb 2024,4\n",
    "calls.csv": "slot,minutes\n1510,3\n930,4\n",
    "fees.csv": "tier_id,fee_date,fee\n1,20240125,3\n1,20240301,4\n",
    "tiers.csv": "tier_id,band,since\n1,low,2023-01-01\n1,high,2024-02-01\n",
}
CATALOG = """
tables:
  calls: {time: slot}
joins:
  - {many: fees.tier_id, one: tiers.tier_id, valid: [since]}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"]}]}
  north: {grants: [{tables: [parcels], rows: "depot = 'north'"}]}
  blind: {grants: [{tables: [parcels], columns: {tracking: hidden}}]}
  board: {grants: [{tables: [parcels]}], metrics_only: true}
users:
  admin: {roles: [owner]}
  nora: {roles: [north]}
  bo: {roles: [blind]}
  bea: {roles: [board]}
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    data, root = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("project")
    duckdb.sql(PARCELS).write_parquet(str(data / "parcels.parquet"))
    for name, text in FILES.items():
        (data / name).write_text(text)
    (root / "catalog").mkdir()
    (root / "catalog" / "own.yaml").write_text(CATALOG)
    (root / "policy.yaml").write_text(POLICY)
    init_project(root, data)
    with Business(root, "2025-06-15") as chat:
        yield chat


@pytest.mark.parametrize("measure", ["pages", "bytes", "clicks", "rent"])
def test_each_stored_form_is_a_date(ask, measure):
    assert ask.rows(f"total {measure} in January 2024") == [(3,)]
    assert ask.rows(f"monthly {measure} in February 2024")[0][1:] == (4,)


def test_a_stored_date_finds_its_version(ask):
    assert sorted(ask.rows("total fee by band")) == [("high", 4), ("low", 3)]


def test_a_number_of_unknown_form_dates_nothing(ask):
    answer = ask("total minutes in January 2024")
    assert answer.status == "refused" and "dated by a number" in answer.text
    assert ask.rows("total minutes") == [(7,)]


def test_a_value_is_found_in_a_column_too_large_to_index(ask):
    assert ask.rows("total weight for trk-100500") == [(500 % 97,)]
    assert ask.rows("total weight for Quay faa and Quay fab") == [(500 % 97 + 501 % 97,)]
    assert ask.rows("total weight for TRK-100500", asker="nora") == [(500 % 97,)]


@pytest.mark.parametrize("asker", ["nora", "bo", "bea"])
def test_a_value_that_the_asker_may_not_see_is_as_unknown_as_one_that_is_not_there(ask, asker):
    hidden, absent = (ask(f"total weight for TRK-{n}", asker=asker) for n in (100501, 900501))
    assert (hidden.status, hidden.text) == ("clarify", absent.text)


def test_snowflake_does_not_take_a_day_for_seconds(snowflake_engine, tmp_path):
    from snowflake import connector

    login = {"user": "u", "password": "p", "account": "a", "database": "depot", "schema": "public"}
    address = {"host": "127.0.0.1", "port": urlsplit(snowflake_engine.url).port, "protocol": "http"}
    login["enable_server_session_keep_alive_auto_detection"] = False
    tables = {
        "scans (time INT, pages INT)": "(1706195400, 3), (1706800000, 4)",
        "loads (load_date INT, tonnes INT)": "(20240125, 3), (20240201, 4)",
        "calls (slot INT, minutes INT)": "(20240125, 3), (20240201, 4)",
        "fares (slot TEXT, fare INT)": "('20240125', 3), ('2024-02-01', 4)",
    }
    with closing(connector.connect(**login, **address)) as admin:
        for table, rows in tables.items():
            admin.cursor().execute(f"CREATE TABLE {table}")
            admin.cursor().execute(f"INSERT INTO {table.split()[0]} VALUES {rows}")
    (tmp_path / "catalog").mkdir()
    (tmp_path / "catalog/own.yaml").write_text("tables: {calls: {time: slot}, fares: {time: slot}}")
    init_project(tmp_path, snowflake_engine.url.replace("/shop", "/depot"))

    with Business(tmp_path, "2025-06-15") as chat:
        for measure in ("pages", "tonnes", "fare"):
            assert chat.rows(f"total {measure} in January 2024") == [(3,)]
        assert "dated by a number" in chat("total minutes in January 2024").text
