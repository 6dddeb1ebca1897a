"""Peak memory of `steward sql` on a table with 230 MB of text.

    python -m benchmarks.large_result [--postgres]

Linux only. Each statement runs in a process of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.postgres import find_binaries, fresh_database, running_postgres
from tests.support.projects import make_project

TABLE = """
CREATE TABLE pages AS
SELECT n AS id, repeat(md5(n::text), 720) AS body FROM generate_series(1, 10000) AS t (n)
"""
STATEMENTS = {
    "A count": "SELECT count(*) FROM pages",
    "23 MB, just under the cap": "SELECT body FROM pages WHERE id <= 1000",
    "230 MB in 10,000 rows": "SELECT body FROM pages",
    "230 MB in one cell": "SELECT string_agg(body, '') FROM pages",
}


def measure(folder, sql):
    """Returns the answer's status, and the process's peak resident memory in MB."""
    program = "from steward.bot.cli.main import app; app()"
    arguments = ["sql", sql, "--as", "admin", "--json", "--project", folder]
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([sys.executable, "-c", program, *arguments], stdout=output)
        _, _, usage = os.wait4(process.pid, 0)
        output.seek(0)
        start = output.read(200).decode().partition(', "text"')[0]
    return json.loads(start + "}")["status"], usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as temporary, ExitStack() as stack:
        folder = Path(temporary) / "project"
        if "--postgres" in sys.argv:
            import psycopg

            server = stack.enter_context(running_postgres(find_binaries()))
            url = stack.enter_context(fresh_database(server))
            with psycopg.connect(url, autocommit=True) as admin:
                admin.execute(TABLE)
            project = make_project(folder, "", settings=f"warehouse: {{url: '{url}'}}")
        else:
            # In a process of its own, since a child's peak starts at its parent's size.
            load = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2]).close()"
            file = Path(temporary) / "pages.duckdb"
            subprocess.run([sys.executable, "-c", load, file, TABLE], check=True)
            project = make_project(folder, "", settings=f"warehouse: {{url: 'duckdb:///{file}'}}")
        with project:
            for name, sql in STATEMENTS.items():
                status, megabytes = measure(folder, sql)
                print(f"{name:30}{status:10}{megabytes:8,.0f} MB")


if __name__ == "__main__":
    main()
