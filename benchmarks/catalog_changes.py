"""What a change to a large catalog costs, in CPU time and as a share of its first import.

python benchmarks/catalog_changes.py [TABLES]
"""

import json
import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from steward.catalog.folder import SETTLED_AFTER_SECONDS
from steward.catalog.store import CatalogStore
from steward.core.state import open_state
from steward.warehouse.schema import ColumnSchema, TableSchema

WORDS = ["amount", "status", "created", "owner", "batch", "zone", "price", "kind", "rate", "level"]


def main(count: int) -> None:
    dice = random.Random(1)
    names = [f"area{n % 200}.{dice.choice(WORDS)}_log_{n}" for n in range(count)]
    columns = {name: ["id", "parent_id", *dice.sample(WORDS, 8)] for name in names}
    scouted = {
        "tables": {
            name: {"key": ["id"], "columns": {c: {"role": "dimension"} for c in columns[name][2:]}}
            for name in names
        },
        "joins": [{"many": f"{n}.parent_id", "one": f"{dice.choice(names)}.id"} for n in names],
    }

    def schema() -> list[TableSchema]:
        return [
            TableSchema(
                n, ("db", *n.split(".")), tuple(ColumnSchema(c, "TEXT") for c in columns[n])
            )
            for n in names
        ]

    with TemporaryDirectory() as scratch:
        folder, state = Path(scratch), open_state(f"sqlite:///{scratch}/state.db")
        seconds: dict[str, float] = {}

        def measure(what: str, tables: list[TableSchema] | None = None) -> None:
            store, started = CatalogStore(state, "duckdb"), time.process_time()
            store.publish(folder, tables) if tables else store.sync(folder)
            assert store.current().table(names[0])
            seconds[what] = time.process_time() - started
            share = seconds[what] / seconds["first import"]
            print(f"{what:34}{seconds[what]:9.3f} s{share:9.2%}", flush=True)

        (folder / "generated.json").write_text(json.dumps(scouted))
        time.sleep(SETTLED_AFTER_SECONDS + 0.1)
        measure("first import", schema())
        measure("start-up, and one table read")
        (folder / "own.yaml").write_text(f"tables: {{{names[1]}: {{purpose: Counting.}}}}")
        measure("one table annotated in a file")
        for name in names[:10]:
            columns[name].append("added")
            scouted["tables"][name]["columns"]["added"] = {"role": "text"}
        (folder / "generated.json").write_text(json.dumps(scouted))
        measure("ten tables changed by an ingest", schema())
        state.dispose()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 70_000)
