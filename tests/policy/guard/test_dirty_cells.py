"""Every mask on cells that are not what their column's name promises."""

from datetime import UTC, date, datetime

import pytest

from steward.catalog.view import CatalogView
from steward.policy.access import Treatment
from steward.policy.oracle.verdict import Outcome
from tests.support.dirty_cells import DIRTY_TEXT
from tests.support.oracle.shop import table
from tests.support.oracle.world import World

MASKS = [str(mask) for mask in Treatment if mask not in (Treatment.CLEAR, Treatment.HIDDEN)]
TYPED = ["number", "amount", "flag", "bytes", "document", "list"]


def tables(dialect):
    is_duckdb = dialect == "duckdb"
    bc = "(BC)" if is_duckdb else "BC"
    return [
        table("notes", "id:INTEGER, cell:TEXT", enumerate(cell for cell, *_ in DIRTY_TEXT)),
        table(
            "typed",
            f"id:INTEGER, number:BIGINT, amount:DECIMAL(10,2), flag:BOOLEAN, bytes:BYTEA, "
            f"document:{'JSON' if is_duckdb else 'JSONB'}, list:TEXT[]",
            [
                (
                    *(1, 536221234, 1.5, True, "joe@corp.com"),
                    '{"to": "joe@corp.com", "ssn": "536-22-1234"}',
                    "[joe@corp.com, secret]" if is_duckdb else "{joe@corp.com,secret}",
                ),
                (2, -123, 0, False, "", '"joe@corp.com"', "[]" if is_duckdb else "{}"),
                (3, None, None, None, None, None, None),
            ],
        ),
        table(
            "times",
            "id:INTEGER, day:DATE, moment:TIMESTAMP, instant:TIMESTAMPTZ",
            [
                (1, "1990-03-04", "1990-12-31 23:59:59.5", "1990-12-31 23:30:00-03"),
                (2, "infinity", "-infinity", "infinity"),
                (3, f"0044-03-15 {bc}", None, None),
                (4, "5000000-07-08", "12345-07-08 10:00:00", None),
            ],
        ),
    ]


def role(mask):
    columns = {"notes": ["cell"], "times": ["day", "moment", "instant"]}
    columns |= {} if mask == "year" else {"typed": TYPED}
    return {
        "grants": [
            {"tables": [name], "columns": dict.fromkeys(masked, mask)}
            for name, masked in columns.items()
        ]
    }


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def world(request, tmp_path_factory):
    """A person for each mask, who has it on every column."""
    server = request.getfixturevalue("postgres_server") if request.param == "postgres" else None
    with World(tmp_path_factory.mktemp("dirty"), tables(request.param), server) as world:
        users = {mask: {"roles": [mask]} for mask in MASKS}
        world.govern({"roles": {mask: role(mask) for mask in MASKS}, "users": users})
        yield world


@pytest.mark.parametrize("mask", MASKS)
def test_every_mask_agrees_with_the_copy(world, mask):
    for name in (grant["tables"][0] for grant in role(mask)["grants"]):
        verdict = world.judge(f"SELECT * FROM {name} ORDER BY id", mask)

        assert verdict.outcome is Outcome.SAME, (name, verdict)


def test_domain_shows_nothing_of_a_document_or_a_list(world):
    rows = world.rows("SELECT document, list FROM typed ORDER BY id", "domain")

    assert rows == [("***", "***"), ("***", "***"), (None, None)]


def test_year_is_empty_for_a_time_with_no_ordinary_year(world):
    assert world.rows("SELECT day, moment, instant FROM times ORDER BY id", "year") == [
        (date(1990, 1, 1), datetime(1990, 1, 1), datetime(1991, 1, 1, tzinfo=UTC)),
        *[(None, None, None)] * 3,
    ]


def test_a_masked_enum_does_not_list_its_values(tmp_path):
    patients = table("patients", "id:INTEGER, cell:ENUM('hiv','flu')", [(1, "hiv")])
    with World(tmp_path, [patients]) as world:
        grant = {"tables": ["patients"], "columns": {"cell": "nullify"}}
        world.govern({"roles": {"r": {"grants": [grant]}}, "users": {"north": {"roles": ["r"]}}})
        access = world.project.policies.access("north")

        rows = world.rows("SELECT cell, typeof(cell) FROM patients")
        described = CatalogView(access.catalog, access).table("patients")

    assert rows == [(None, "VARCHAR")]
    assert "hiv" not in described.model_dump_json()
