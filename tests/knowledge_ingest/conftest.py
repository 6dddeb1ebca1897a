from typing import NamedTuple

import duckdb
import pytest

from steward.knowledge_ingest.declared import Declared
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling


class Loaded(NamedTuple):
    tables: dict[str, dict[str, list]]  # table: column: values
    notes: str
    declared: Declared

    @property
    def only(self):
        [table] = self.tables.values()
        return table


@pytest.fixture
def load(tmp_path_factory):
    def loaded(source, **spelling):
        file = tmp_path_factory.mktemp("built") / "warehouse.duckdb"
        declared, notes = load_files(source, file, Spelling(**spelling), lambda *_: None)
        tables = {}
        with duckdb.connect(file) as database:
            listed = database.execute("SELECT schema_name, table_name FROM duckdb_tables()")
            for schema, name in listed.fetchall():
                rows = database.execute(f'FROM warehouse."{schema}"."{name}"').fetchall()
                columns = [column[0] for column in database.description]
                tables[f"{schema}.{name}".removeprefix("main.")] = {
                    column: [row[place] for row in rows] for place, column in enumerate(columns)
                }
        return Loaded(tables, "\n".join(notes), declared)

    return loaded


@pytest.fixture
def load_text(load, tmp_path):
    def loaded(text, name="data.csv", **spelling):
        (tmp_path / name).write_bytes(text.encode())
        return load(tmp_path / name, **spelling)

    return loaded
