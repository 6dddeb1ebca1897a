"""What `steward init` costs on many small tables, beside another checkout of Steward.

    python benchmarks/many_tables.py duckdb|csv [OTHER_CHECKOUT] [TABLES]

Each table has 20 rows of six columns. Both checkouts run at once, with default settings.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from itertools import islice, product
from pathlib import Path

import duckdb

AREAS = "north south coastal retail online legacy partner field central export".split()
THINGS = (
    "order ticket shipment claim lease visit payment refund booking loan permit meter invoice "
    "quote repair survey grant audit batch route"
).split()
PARTS = "log queue plan note item fee event task line step".split()
COLUMNS = {
    "id": "BIGINT",
    "title": "VARCHAR",
    "region": "VARCHAR",
    "amount": "DECIMAL(18, 2)",
    "quantity": "BIGINT",
    "created_on": "DATE",
}


def write_files(folder, count):
    chance = random.Random(1)
    folder.mkdir()
    for part, area, thing in islice(product(PARTS, AREAS, THINGS), count):
        with (folder / f"{area}_{thing}_{part}s.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            for number in range(1, 21):
                title = f"{chance.choice(THINGS)} {chance.randrange(9_999)}"
                amount, quantity = f"{chance.random() * 500:.2f}", chance.randrange(1, 20)
                day = date(2025, 1, 1) + timedelta(chance.randrange(300))
                writer.writerow([number, title, chance.choice(AREAS), amount, quantity, day])


def as_database(folder):
    # In a process of its own, since a child's peak memory starts from its parent's.
    file = folder.with_suffix(".duckdb")
    if not (child := os.fork()):
        with duckdb.connect(file) as database:
            for path in folder.iterdir():
                read = f"read_csv('{path}', auto_detect = false, header = true, columns = $1)"
                database.execute(f"CREATE TABLE {path.stem} AS FROM {read}", [COLUMNS])
        os._exit(0)
    os.waitpid(child, 0)
    return file


def start(checkout, project, source):
    program = "from steward.bot.cli.main import main; main()"
    command = [sys.executable, "-c", program, "init", project, "--from", source]
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def main(kind, other=None, count=2_000):
    checkouts = [Path(__file__).resolve().parents[1], *([Path(other)] if other else [])]
    with tempfile.TemporaryDirectory() as scratch:
        write_files(folder := Path(scratch, "tables"), int(count))
        source = as_database(folder) if kind == "duckdb" else folder
        running = [start(each, Path(scratch, str(n)), source) for n, each in enumerate(checkouts)]
        seconds = []
        for checkout, process in zip(checkouts, running, strict=True):
            _, status, used = os.wait4(process.pid, 0)
            assert status == 0
            seconds.append(used.ru_utime + used.ru_stime)
            print(f"{checkout}: {seconds[-1]:.0f} s of CPU, {used.ru_maxrss / 1024:,.0f} MB")
    if other:
        print(f"CPU ratio: {seconds[0] / seconds[1]:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
