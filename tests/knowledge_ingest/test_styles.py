"""Scouting reads date keys and the names of older systems, and asks where it cannot tell."""

from pathlib import Path

import duckdb
import pytest

from steward.bot.service.ingest import ingest
from steward.bot.service.setup import init_project
from steward.catalog.findings import entries_for
from steward.catalog.merge import imported_file
from steward.core.documents import dump_yaml
from steward.knowledge_ingest.scout.names import plain_column_names
from steward.knowledge_ingest.scout.plain_names import OwnWords, without_glued_prefix
from tests.support.metrics import Business


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("styles") / "project"
    with duckdb.connect(root.with_name("source.duckdb")) as database:
        database.execute(Path(__file__).with_name("styles.sql").read_text())
    init_project(root, root.with_name("source.duckdb"))
    return root


@pytest.fixture(scope="module")
def ask(root):
    with Business(root, "2024-07-01") as chat:
        yield chat


@pytest.fixture(scope="module")
def catalog(ask):
    return ask.project.catalogs.current()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("number of lodges", [(2,)]),
        ("number of sales", [(4,)]),
        ("number of sales by lodge name", [("Fir", 1), ("Pine", 2), ("Unknown", 1)]),
        ("number of sales by brand", [("Eco", 2), ("Lux", 1), (None, 1)]),
        ("total beds", [(26,)]),
        ("number of employees", [(7,)]),
        ("number of customers", [(26,)]),
    ],
)
def test_figures_are_those_that_the_business_means(ask, question, expected):
    assert set(ask.rows(question)) == set(expected)


@pytest.mark.parametrize(
    "question",
    [
        "number of massages in February 2024",
        "number of lodge assignments",
        "number of maps",
        "total passes remaining",
        "number of charges",
    ],
)
def test_what_the_evidence_leaves_open_is_asked(ask, question):
    answer = ask(question)
    assert answer.status != "answered"
    assert len(answer.options) > 1


def test_a_guess_of_cents_beside_yen_is_of_minor_units(catalog):
    [scale] = [each for each in catalog.table("charges").findings if each.kind == "scale"]
    assert (scale.values, scale.supported) == (("minor units",), False)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("ORDHDR", {"OHCUST": "CUSMAS", "OHSHTO": "CUSMAS"}),
        ("tktHdr", {"tktMbrNo": "mbrMst", "tktLndNo": "mbrMst", "tktAdjNo": "adjusters"}),
    ],
)
def test_a_second_key_joins_only_if_it_fills_a_telling_range(catalog, table, expected):
    assert {j.many_columns[0]: j.one for j in catalog.table(table).joins} == expected


def test_abbreviations_are_spelt_out_in_the_warehouses_own_words(catalog):
    table = catalog.table("tktHdr")
    assert table.column("tktAdjNo").plain_name == "adjuster number"
    assert table.column("tktAccFlg").plain_name == "acc flag"
    both = OwnWords([("adjusters",), ("adjustments",), ("accounts",), ("stations",)])
    assert both.spelt_out(("adj", "id")) == ("adj", "id")
    assert both.spelt_out(("acc", "flg")) == ("account", "flag")
    assert both.spelt_out(("stat", "cd")) == ("status", "code")


@pytest.mark.parametrize(
    "names", [["state", "status", "street"], ["cost", "code", "color"], ["plan", "plant", "place"]]
)
def test_words_that_start_alike_have_no_prefix(names):
    assert without_glued_prefix(plain_column_names(names)) == {name: (name,) for name in names}


def test_rates_by_a_currencys_id_convert_and_close_their_finding(root, ask, catalog):
    table = catalog.table("fact_fx")
    entries = entries_for(catalog, table, table.findings[0], is_right=True)
    del entries["tables"]
    (root / "catalog" / "rates.yaml").write_text(dump_yaml(entries))
    assert ask.project.catalogs.sync(root / "catalog") == []
    assert not ask.project.catalogs.current().table("fact_fx").open_findings
    assert ask.rows("total sale amount") == [(pytest.approx(11 + 24 + 8 + 5),)]


def test_a_description_from_dbt_is_a_clue(root, ask, catalog):
    described = {"tktBayNo": {"description": "References adjusters"}}
    (root / "catalog" / imported_file("dbt", "shop")).write_text(
        dump_yaml({"tables": {"tktHdr": {"columns": described}}})
    )
    assert ask.project.catalogs.sync(root / "catalog") == []
    ingest(root)
    assert "many: tktHdr.tktBayNo" in (root / "catalog" / "generated.yaml").read_text()
