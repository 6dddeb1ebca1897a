"""Faults that a question's own SQL, or the size of the old table, would hide."""

from types import SimpleNamespace

import pytest

from steward.bot.service import drift
from steward.catalog.drift.judging import judge
from steward.catalog.drift.model import Premise, Reading
from steward.core.errors import ConfigError
from tests.support.depot import Depot, day
from tests.support.hotels import Chat, plain

CATALOG = """
joins:
  - {many: sailings.port_id, one: ports.port_id}
  - {many: crates.sailing_id, one: sailings.sailing_id}
metrics:
  dues: {table: sailings, sql: sum(due)}
  tonnage: {table: crates, sql: sum(tons)}
  fares: {table: bookings, sql: sum(fare), filter: "state <> 'lapsed'", time: booked_on}
  all_fares: {table: bookings, sql: sum(fare), time: booked_on}
  tips: {table: bookings, sql: sum(tip)}
"""
IMPORTED = """
tables:
  yards: {mandatory_filter: "kind = 'real'", filter_carries: true}
  stays: {default_filter: "nights > 1"}
  quays: {key: [quay_id]}
joins:
  - {many: lifts.crane_ref, one: cranes.crane_id}
"""
POLICY = """
roles:
  owner: {grants: [{tables: ["*"], pii: clear}]}
  north:
    grants:
      - {tables: [ports], rows: "coast = 'North'"}
      - {tables: [sailings], follows: ports}
      - {tables: [crates], follows: sailings}
      - {tables: [cranes], rows: "make = 'Odd'"}
      - {tables: [lifts], follows: cranes}
      - {tables: [bookings], rows: "state = 'held'"}
  written:
    grants:
      - {tables: [sailings], rows: "port_id IN (SELECT port_id FROM ports WHERE coast = 'North')"}
users:
  admin: {roles: [owner], duties: [steward]}
  nils: {roles: [north]}
  wim: {roles: [written]}
"""


def harbour():
    many = range(1, 121)
    lines = [[n // 3, f"K{n % 3}", n % 7 + 1] for n in many]
    return {
        "ports": ("port_id coast", [[f"P{n}", "North" if n % 2 else "South"] for n in range(12)]),
        "sailings": ("sailing_id port_id due", [[n, f"P{n % 12}", 10] for n in many]),
        "crates": ("crate_id sailing_id tons", [[n, n, 2] for n in many]),
        "bookings": (
            "booking_id state booked_on fare tip",
            [[n, "held" if n % 4 else "lapsed", day(n), 5, 1] for n in many],
        ),
        "picks": ("basket_id item_code units", lines),
        "packs": ("box_id item_code pieces", [*lines]),
        "yards": ("yard_id kind", [[f"Y{n}", "real" if n else "mock"] for n in range(6)]),
        "moves": ("move_id yard_id metres", [[n, f"Y{n % 6}", 3] for n in many]),
        "cranes": ("crane_id make", [[n, "Odd" if n % 2 else "Even"] for n in range(1, 7)]),
        "lifts": (
            "lift_id crane_id kilos crane_ref",
            [[n, n % 6 + 1, n, n % 3 + 1] for n in many],
        ),
        "stays": ("stay_id rent nights", [[n, 20, n % 3] for n in many]),
        "quays": ("quay_id span", [[n, n + 0.5] for n in many]),
    }


def without_last_column(table):
    return table[0].rpartition(" ")[0], [row[:-1] for row in table[1]]


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    tables, folder = harbour(), tmp_path_factory.mktemp("harbour")
    (folder / "project/catalog").mkdir(parents=True)
    (folder / "project/catalog/generated.dbt.harbour.yaml").write_text(IMPORTED)
    depot = Depot(folder, tables, CATALOG, POLICY)
    with Chat(depot.root) as chat:
        assert figure(chat("tonnage", asker="nils")) == 120
        assert figure(chat("total metres")) == 300
        assert figure(chat("total rent")) == 800
    rows, new = {name: table[1] for name, table in tables.items()}, range(121, 133)
    rows["sailings"] += [[n, f"P-{n % 12}", 10] for n in new]
    rows["crates"] += [[n, n, 2] for n in new]
    rows["bookings"] += [[n, "", day(n), 5, ""] for n in new]
    rows["picks"] += [[1, "K0", 9]]
    rows["packs"] += rows["packs"][-6:]
    rows["quays"] += [[1, 9.5]]
    for row in rows["moves"]:
        row[1] = f"Yard {row[1]}"
    tables |= {name: without_last_column(tables[name]) for name in ("lifts", "stays")}
    depot.load(tables)
    with Chat(depot.root) as chat:
        chat.depot, chat.tables = depot, tables
        yield chat


def figure(answer):
    assert answer.status == "answered", answer.text
    [(found,)] = plain(answer.evidence[0].rows, ordered=True)
    return found


@pytest.mark.parametrize(
    ("question", "asker", "cause"),
    [
        ("dues", "nils", "sailings.port_id has no match in ports"),
        ("tonnage", "nils", "sailings.port_id has no match in ports"),
        ("dues", "wim", "Data that it rests on has changed"),
        ("total metres", "admin", "moves.yard_id has no match in yards"),
        ("fares", "admin", "bookings.state was hardly ever empty"),
        ("tips", "admin", "12 of its 132 rows"),
        ("all fares", "nils", "bookings.state was hardly ever empty"),
        ("total pieces", "admin", "packs should have one row for each"),
        ("total span", "admin", "quays should have one row for each quay_id"),
        ("total rent", "admin", "its condition no longer fits"),
        ("total kilos by make", "admin", "join from lifts to cranes no longer fits"),
        ("total kilos", "nils", "The rule that gives you your rows of lifts"),
    ],
)
def test_it_is_refused_with_the_cause(chat, question, asker, cause):
    answer = chat(question, asker=asker)

    assert (answer.status, answer.evidence) == ("refused", ())
    assert cause in answer.text


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("dues", 1320),
        ("tonnage", 264),
        ("all fares", 660),
        ("total kilos", sum(range(121))),
        ("total units", sum(n % 7 + 1 for n in range(1, 121)) + 9),
    ],
)
def test_what_does_not_rest_on_one_is_answered(chat, question, expected):
    assert figure(chat(question)) == expected


def test_a_split_by_an_emptied_column_shows_the_empty_rows(chat):
    rows = plain(chat("all fares by state").evidence[0].rows, ordered=True)

    assert sorted(row[-1] for row in rows) == [60, 150, 450]


def test_typed_sql_is_warned_of_a_fault_under_its_row_rule(chat):
    answer = chat("SELECT sum(due) FROM sailings", asker="nils")

    assert any("has no match in ports" in notice for notice in answer.notices)


def test_a_guessed_key_that_had_a_repeat_still_tells_of_a_second_load(chat):
    heading, rows = chat.tables["picks"]
    assert not any("picks" in each for each in drift.fault_warnings(chat.project))

    loaded = chat.depot.load({"picks": (heading, rows + rows[:20])})

    assert any("picks should have one row" in each for each in loaded.warnings)


def test_a_load_without_a_needed_column_names_its_file_and_loads_nothing(chat):
    with pytest.raises(ConfigError) as raised:
        chat.depot.load({"sailings": without_last_column(harbour()["sailings"])})

    assert "sailings.csv has no column 'due'" in str(raised.value)
    assert "Nothing was loaded" in str(raised.value)
    assert "metrics.dues.sql" in str(raised.value)
    chat.project.refresh()
    assert figure(chat("dues")) == 1320


@pytest.mark.parametrize(
    ("kind", "was", "now", "is_open", "state"),
    [
        ("filled", (10**7, 0), (10**7 + 50, 50), False, "broken"),
        ("filled", (10**7, 5000), (10**7 + 900, 5900), False, "broken"),
        ("filled", (1000, 0), (1000, 80), False, "broken"),
        ("filled", (1000, 0), (9000, 80), True, "broken"),
        ("filled", (1000, 0), (9000, 0), True, "holds"),
        ("filled", (1000, 0), (1100, 1), False, "holds"),
        ("filled", (10**7, 5000), (10**7 + 900, 5040), False, "holds"),
        ("filled", (1000, 300), (1100, 400), False, "holds"),
        ("matches", (10**6, 0), (10**6 + 200, 200), False, "broken"),
        ("matches", (10**6, 0), (10**6 + 3, 3), False, "holds"),
        ("matches", (10**6, 0), (10**6, 40), False, "holds"),
    ],
)
def test_new_rows_are_weighed_alone(kind, was, now, is_open, state):
    before, after = (Reading(total=total, bad=bad) for total, bad in (was, now))
    readings = SimpleNamespace(empties=lambda _: after, unmatched=lambda _: after)
    premise = Premise(kind=kind, table="t", columns=("c",))

    assert judge(None, readings, premise, before, is_open=is_open).state == state
