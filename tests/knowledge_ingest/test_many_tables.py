import duckdb
import pytest

from steward.bot.cli import ingest as command
from steward.knowledge_ingest.files import many_tables, plain_columns, store
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling

COLUMNS = {
    "whole": ["1", "-20", ""],
    "price": ["1.50", "0.2", "-3"],
    "round": ["1.00", "2.0", "3"],
    "grouped": ["1.234", "2.500", "3.125"],  # the price says that a point marks decimals
    "padded": ["01", "2", "3"],
    "zip": ["1.5", "2", "3"],
    "day": ["2024-02-29", "", "2024-03-01"],
    "no_day": ["2023-02-29", "2023-02-28", "2023-03-01"],
    "gaps": ["1", "n/a", "3"],
    "words": ["a", "NA", "b 2"],
    "flag": ["true", "false", "true"],
    "blank": ["", "", ""],
    "paid_on": ["45000", "45001", "45002"],
}


def loaded(source, target):
    steps = []
    _, notes = load_files(source, target, Spelling(), lambda *step: steps.append(step))
    return duckdb.connect(target, read_only=True), notes, steps


def test_a_small_table_is_typed_as_a_large_one_is(tmp_path, monkeypatch):
    source = tmp_path / "things.csv"
    rows = [COLUMNS, *zip(*COLUMNS.values(), strict=True)]
    source.write_text("".join(",".join(row) + "\n" for row in rows))
    found = []
    for limit in (1_000, 0):
        monkeypatch.setattr(plain_columns, "SMALL_ROWS", limit)
        database, notes, _ = loaded(source, tmp_path / f"{limit}.duckdb")
        with database:
            table = database.table("things")
            found.append((list(map(str, table.types)), table.fetchall(), notes))
    assert found[0] == found[1]
    assert found[0][0][:4] == ["BIGINT", "DECIMAL(18,1)", "BIGINT", "DECIMAL(18,3)"]


@pytest.mark.parametrize(("many", "block"), [(3, 16_384), (5, 262_144)])
def test_many_small_tables_get_small_blocks(tmp_path, monkeypatch, many, block):
    for module in (many_tables, store):
        monkeypatch.setattr(module, "MANY_TABLES", many)
    with duckdb.connect(tmp_path / "source.duckdb") as source:
        for number, name in enumerate("abcd"):
            source.execute(f"CREATE TABLE {name} AS SELECT {number} AS {name}_id")
    database, _, steps = loaded(tmp_path / "source.duckdb", tmp_path / "built.duckdb")
    with database:
        size = database.sql("SELECT block_size FROM pragma_database_size()").fetchall()
        assert size == [(block,)]
        assert database.sql("FROM d").fetchall() == [(3,)]
    assert steps[-1] == ("Loading d", 3, 4)


def test_progress_is_printed_now_and_then_where_there_is_no_terminal(monkeypatch, capsys):
    with command.showing_progress() as progress:
        progress("Scouting a", 0, 2_000)
        monkeypatch.setattr(command, "SECONDS_BETWEEN_LINES", 0)
        progress("Scouting b", 1, 2_000)
    assert tuple(capsys.readouterr()) == ("", "Scouting b (2 of 2,000)\n")
