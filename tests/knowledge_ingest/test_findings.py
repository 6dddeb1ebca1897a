"""Scouting finds what an analyst would see, and a steward's reply settles it."""

import shutil
from pathlib import Path

import duckdb
import pytest

from steward.bot.service.setup import init_project
from steward.catalog.findings import entries_for, question_about
from steward.core.documents import dump_yaml
from steward.knowledge_ingest.scout.names import words
from steward.knowledge_ingest.scout.plain_names import plain_columns, plain_table
from tests.support.metrics import Business

TODAY = "2024-07-01"
# Each finding, whether it is supported, and the rows that it keeps or else what it says.
EXPECTED = {
    "tbl_cst": {
        "deleted_rows:cstDelFlg": (True, 36),
        "test_rows:cstTyp": (True, 38),
        "test_rows:cstNm": (False, 39),
    },
    "depots": {"deleted_rows:_fivetran_deleted": (True, 4), "deleted_rows:is_archived": (False, 4)},
    "dim_driver": {"versions:driver_id": (True, 6)},
    "fct_shipments": {
        "test_rows:is_test": (True, 57),
        "deleted_rows:deleted_at": (True, 59),
        "void_rows:status": (False, 48),
        "void_rows:status:taken_back": (False, 48),
        "dated_by:dlv_dt": (True, "status Delivered"),
        "dated_by:cancelled_on": (True, "status Cancelled"),
        "scale:freight_minor": (True, "minor units"),
        "currency:cur_cd": (True, "freight_minor"),
        "roles:dest_depot_id": (True, "origin_depot_id destination origin"),
    },
    "shipment_lines": {"currency:shipment_id": (True, "chg_amt")},
    "fx": {"rates:code": (False, "rate day divide_by EUR")},
    "leases": {
        "deleted_rows:record_status": (True, 20),
        "scale:budget_k": (True, "thousands"),
        "scale:uplift_bps": (True, "basis points"),
        "span:start_date": (True, "end_date"),
    },
    "d_date": {"calendar:full_date": (True, "")},
    "weeks_calendar": {"calendar:day": (True, "")},
    "tolls": {"void_rows:status": (False, 20)},
    "meters": {
        "deleted_rows:active": (True, 17),
        "test_rows:f17": (False, 19),
        "test_rows:meter_type": (False, 19),
        "test_rows:is_demo_site": (True, 19),
        "void_rows:job_sts": (False, 10),
        "scale:dues_minor": (True, "minor units"),
        "scale:fee_cents_usd": (True, "USD cents"),
    },
    "memberships": {
        "span:started_on": (True, "cancelled_on"),
        "dated_by:cancelled_on": (True, "status cancelled"),
        "scale:fee_cents": (True, "minor units"),
        "scale:deposit_cents": (True, "cents"),
        "currency:currency": (True, "fee_cents deposit_cents"),
    },
    "permits": {
        "span:start_date_key": (True, "end_date_key"),
        "roles:end_date_key": (True, "start_date_key end_date start_date"),
    },
    "invoice_statuses": {},
    "f_invoices": {"scale:amount": (False, "cents"), "void_rows:invoice_status_id": (False, 20)},
    "fuel_stock_daily": {
        "snapshot:stock_date": (True, "on_hand reserved"),
        "snapshot:stock_date:others": (False, "drums"),
    },
    "trailers": {"versions:trailer_id": (False, "loaded_at")},
    "claims": {
        "void_rows:stat_cd": (False, 6),
        "dated_by:created_at": (False, "incident_date"),
        "scale:amount": (True, "cents"),
    },
    "inspections": {"dated_by:started_at": (False, "del_dt")},
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("freight") / "project"
    with duckdb.connect(root.with_name("source.duckdb")) as database:
        database.execute(Path(__file__).with_name("freight.sql").read_text())
    init_project(root, root.with_name("source.duckdb"))
    shutil.copytree(root, root.with_name("edited"))
    return root


@pytest.fixture(scope="module")
def ask(root):
    with Business(root, TODAY) as chat:
        yield chat


@pytest.fixture(scope="module")
def catalog(ask):
    return ask.project.catalogs.current()


@pytest.fixture(scope="module")
def edited(root):
    """Returns the catalog of a copy of the project, with these entries as a person's file."""
    folder = root.with_name("edited") / "catalog"
    with Business(folder.parent, TODAY) as chat:

        def with_entries(entries):
            (folder / "mine.yaml").write_text(dump_yaml(entries))
            assert chat.project.catalogs.sync(folder) == []
            return chat.project.catalogs.current()

        with_entries.ask = chat
        yield with_entries


def finding_in(catalog, table, name):
    return next(each for each in catalog.table(table).findings if each.name == name)


def reply(catalog, table, name, is_right):
    return entries_for(catalog, catalog.table(table), finding_in(catalog, table, name), is_right)


@pytest.mark.parametrize("table", EXPECTED)
def test_each_table_has_its_findings_and_no_others(root, catalog, table):
    found = {}
    with duckdb.connect() as database:
        shutil.copy(root.with_name("source.duckdb"), copy := root.with_name("read.duckdb"))
        database.execute(f"ATTACH '{copy}' AS s (READ_ONLY)")
        for each in catalog.table(table).open_findings:
            said = " ".join((*each.columns[1:], *each.values))
            if each.keep:
                kept = f"SELECT count(*) FROM s.{table} WHERE {each.keep}"
                [(said,)] = database.execute(kept).fetchall()
            found[each.name] = each.supported, said
            assert each.evidence.endswith(".")
            assert "?" in question_about(catalog.table(table), each)
    assert found == EXPECTED[table]


def test_evidence_counts_rows_and_quotes_no_one(root, catalog):
    assert finding_in(catalog, "tbl_cst", "deleted_rows:cstDelFlg").evidence == (
        "cstDelFlg is set in 4 of 40 rows."
    )
    written = (root / "catalog" / "generated.yaml").read_text().lower()
    assert "shipper" not in written
    assert "okafor" not in written


def test_a_fact_meets_the_version_of_its_own_day_even_a_last_one(catalog):
    [join] = [j for j in catalog.table("fct_shipments").joins if j.one == "dim_driver"]
    assert (join.one_columns, join.valid) == (("driver_id",), ("valid_from",))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("total budget", [(250_000,)]),
        ("number of drivers", [(6,)]),
        ("number of customers by region", [("North", 15), ("South", 19)]),
        ("total on hand", [(585,)]),
        ("total day of year", None),
    ],
)
def test_what_the_evidence_supports_is_used(catalog, edited, question, expected):
    depots = {finding.name: False for finding in catalog.table("depots").findings}
    customers = {"test_rows:cstNm": False}
    edited({"tables": {"depots": {"settled": depots}, "tbl_cst": {"settled": customers}}})
    answer = edited.ask(question)
    assert (sorted(answer.evidence[0].rows) if answer.status == "answered" else None) == expected


def test_replies_give_the_figures_that_the_business_means(catalog, edited):
    tables = {}
    for table, name, is_right in [
        ("f_invoices", "scale:amount", True),
        ("leases", "scale:budget_k", False),
        ("fuel_stock_daily", "snapshot:stock_date", False),
        ("claims", "dated_by:created_at", False),
    ]:
        tables |= reply(catalog, table, name, is_right)["tables"]
    tables["f_invoices"]["settled"]["void_rows:invoice_status_id"] = False
    tables["leases"]["settled"]["deleted_rows:record_status"] = False
    tables["claims"]["settled"]["void_rows:stat_cd"] = False
    tables["tolls"] = {"settled": {"void_rows:status": False}}
    tables["depots"] = {"settled": {f.name: False for f in catalog.table("depots").findings}}
    edited({"tables": tables})
    rows = edited.ask.rows
    assert rows("total invoice amount in February 2024") == [(pytest.approx(524.85),)]
    assert rows("total budget") == [(375,)]
    assert rows("total on hand") == [(2190,)]
    assert rows("number of claims in January 2024") == [(9,)]
    assert rows("number of tolls in January 2024") == [(16,)]  # by its key to the calendar


@pytest.mark.parametrize("is_right", [True, False])
def test_every_reply_is_a_valid_file_that_settles_its_finding(catalog, edited, is_right):
    done = set()
    for table in catalog.tables():
        for finding in (each for each in table.findings if each.kind not in done):
            done.add(finding.kind)
            after = edited(entries_for(catalog, table, finding, is_right)).table(table.name)
            assert set(table.open_findings) - set(after.open_findings) == {finding}
            assert bool(after.default_filter) == (is_right and bool(finding.keep))
            if finding.kind == "roles":
                roles = {join.role for join in after.joins if join.one == "depots"}
                assert roles == ({"origin", "destination"} if is_right else {None})
    assert len(done) == 12


def test_rates_never_overrule_the_currency_that_a_person_chose(catalog, edited):
    entries = reply(catalog, "fx", "rates:code", True)
    assert entries["currency"] == "EUR"
    assert entries["exchange_rates"] == {
        "table": "fx",
        "currency": "code",
        "divide_by": "rate",
        "date": "day",
    }
    assert "exchange_rates" not in reply(edited({"currency": "USD"}), "fx", "rates:code", True)


def test_a_persons_keys_close_the_findings_that_they_decide(edited):
    leases = {"mandatory_filter": "record_status = 'A'", "columns": {"budget_k": {"unit": "EUR"}}}
    lines = {"columns": {"chg_amt": {"unit": "USD"}}}
    tables = {"leases": leases, "claims": {"time": "created_at"}, "shipment_lines": lines}
    after = edited({"tables": tables})
    assert not after.table("shipment_lines").open_findings
    assert not after.table("shipment_lines").column("chg_amt").currency
    assert {f.name for f in after.table("leases").open_findings} == {
        "scale:uplift_bps",
        "span:start_date",
    }
    assert "dated_by" not in {finding.kind for finding in after.table("claims").open_findings}


@pytest.mark.parametrize(
    ("table", "columns", "expected"),
    [
        ("orders", "ordNo ordTotAmt ordCustNo", "number, total amount, customer number"),
        ("inv", "INVDT TOTCHGAMT unit_cst", "invoice date, total charge amount, unit cost"),
        ("stdmst", "stdNo stdCrsCd stdTchrNm", "number, course code, teacher name"),
        ("city", "city_id city_name no_show", "city id, city name, no show"),
    ],
)
def test_names_are_spelt_out(table, columns, expected):
    plain = plain_columns((table,), {name: words(name) for name in columns.split()})
    assert ", ".join(map(" ".join, plain.values())) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cstmst", "customer"),
        ("ordchg", "order charge"),
        ("global", "global"),
        ("carpet", "carpet"),
    ],
)
def test_a_tables_name_is_cut_only_where_it_is_no_word(name, expected):
    assert " ".join(plain_table((name,))) == expected
