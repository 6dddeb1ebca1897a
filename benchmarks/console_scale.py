"""What the console's pages cost with 5,000 people and 70,000 tables, against 50 and 100.

Times are CPU time in one process, without the network. The first call follows a start or a change
to the policy; the repeat is the best of three. The tables are only in the catalog.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from fastapi.testclient import TestClient

from steward.bot.console.app import create_console
from steward.bot.service.chat.service import ChatService
from steward.bot.service.project import Project
from steward.core.documents import dump_yaml
from steward.core.logs import configure_logs
from steward.warehouse.schema import ColumnSchema, TableSchema

SIZES = ((50, 100), (5_000, 70_000))  # people, tables
TEAMS = 100


def build(root, people, tables):
    (root / ".steward").mkdir(parents=True)
    (root / "catalog").mkdir()
    (root / "steward.yaml").touch()
    duckdb.connect(root / ".steward" / "warehouse.duckdb").close()
    columns = tuple(ColumnSchema(name, "VARCHAR") for name in ["region", *"abcdefghi"])
    paths = [(f"s{n % TEAMS}", f"t{n}") for n in range(tables)]
    project = Project(root)
    project.catalogs.publish(
        project.catalog_folder, [TableSchema(".".join(path), path, columns) for path in paths]
    )
    roles = {f"team{n}": {"grants": [{"tables": [f"s{n}.*"]}]} for n in range(1, TEAMS)}
    roles["all"] = {"grants": [{"tables": ["*"]}]}
    roles["staff"] = {"grants": [{"tables": ["s0.t0"], "rows": "region IN :regions"}]}
    users = {
        f"p{n}@example.com": {
            "roles": ["staff", f"team{n % (TEAMS - 1) + 1}"],
            "attributes": {"regions": [f"r{n % 5}"]},
        }
        for n in range(people)
    }
    users["admin"] = {"roles": ["all"], "duties": ["admin"]}
    project.policy_file.write_text(dump_yaml({"roles": roles, "users": users}))
    project.refresh()
    return project


def pages(project):
    app = create_console(ChatService(project))

    def client(person):
        secret = app.state.site.passes.new_session(person, "benchmark")
        return TestClient(app, "http://127.0.0.1", cookies={"steward_session": secret})

    admin, member = client("admin"), client("p1@example.com")
    csrf = re.search(r'name="csrf" value="(\w+)"', admin.get("/signin").text)[1]
    text = project.policies.text()

    def preview(old, new):
        assert old in text
        form = {"csrf": csrf, "base": 1, "text": text.replace(old, new, 1)}
        return lambda: admin.post("/policy/yaml", data=form)

    return {
        "Who sees what": lambda: admin.get("/policy"),
        "The same, searching both ways": lambda: admin.get("/policy?who=team7&what=s7."),
        "Why?": lambda: admin.get("/policy/why?who=p1@example.com&table=s0.t0"),
        "People": lambda: admin.get("/policy/people?q=team1"),
        "A person's form": lambda: admin.get("/policy/people/edit?name=p1@example.com"),
        "Personal data": lambda: admin.get("/policy/pii"),
        "Chat, before a question": lambda: member.get("/chat"),
        "Access and memory": lambda: member.get("/me"),
        "Preview: one person's region": preview("[r0]", "[r1]"),
        "Preview: a role that everyone has": preview("IN :regions", "NOT IN :regions"),
        "Preview: a grant on every table": preview("['*']", "[s1.*]"),
    }


def seconds(request):
    start = time.process_time()
    response = request()
    assert response.status_code == 200, response.text
    return time.process_time() - start, "list is incomplete" in response.text


def main(sizes):
    configure_logs()
    rows = {}
    for people, tables in sizes:
        with (
            tempfile.TemporaryDirectory() as folder,
            build(Path(folder), people, tables) as project,
        ):
            for name, request in pages(project).items():
                (first, _), *repeats = (seconds(request) for _ in range(4))
                rows.setdefault(name, []).append((first, *min(repeats)))
    print("| Page | Small | Large | Ratio | Large, first call |")
    for name, ((_, small, _), (first, large, is_cut)) in rows.items():
        times = f"{small * 1000:,.0f} ms | {large * 1000:,.0f} ms | {large / small:.1f}"
        print(f"| {name}{' (cut short)' * is_cut} | {times} | {first:.1f} s |")


if __name__ == "__main__":
    main((SIZES[0], tuple(map(int, sys.argv[1:]))) if sys.argv[1:] else SIZES)
