"""Every kind of audit page and search on a million records, against ten thousand.

Both logs cover the same year, people, channels and tables. Requests go through the whole console
in this process, to each log in turn, and the best times are compared.
"""

import argparse
import logging
import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import accumulate, islice
from pathlib import Path
from statistics import median

import structlog
import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))

from steward.audit import tables
from steward.audit.entry import Entry
from steward.audit.index import catch_up
from steward.audit.rows import read_rows, row_of, timestamp
from steward.bot.service.compliance.quarter import Quarter
from steward.catalog.tables import versions as catalog_versions
from steward.policy.tables import versions as policy_versions
from tests.support import postgres
from tests.support.console import Console
from tests.support.projects import make_project

LIMIT, SMALL, REPEATS = 2, 10_000, 30
NOW = datetime.now(UTC)
YEAR = timedelta(days=365)
PEOPLE = [f"p{n}@example.com" for n in range(500)]
CHANNELS = [f"slack:C{n}" for n in range(40)]
TABLES = [f"t{n}" for n in range(60)]
COLUMNS = ["id", "email", *(f"c{n}" for n in range(6))]
RARE = Entry("query", "rare@example.com", channel="slack:RARE", reads={"vault": ["secret"]})
TOP, DAY = PEOPLE[0], (NOW - timedelta(40)).date()

PAGES = {
    "newest": "/audit",
    "a page deep in the log": "/audit?before={middle}",
    "person, common": f"/audit?user={TOP}",
    "person, middling": f"/audit?user={PEOPLE[400]}",
    "person, rare": "/audit?user=rare@example.com",
    "person, absent": "/audit?user=nobody",
    "table, common": "/audit?table=t0",
    "table, rare": "/audit?table=vault",
    "column, common": "/audit?column=id",
    "column, middling": "/audit?column=t50.c3",
    "column, rare": "/audit?column=vault.secret",
    "decision, common": "/audit?decision=allow",
    "decision, rare": "/audit?decision=deny",
    "channel, common": "/audit?channel=slack:C1",
    "channel, rare": "/audit?channel=slack:RARE",
    "kind, common": "/audit?kind=query",
    "kind, absent": "/audit?kind=erasure",
    "answer": "/audit?answer=a100",
    "one day": f"/audit?since={DAY}&until={DAY}",
    "a quarter": "/audit?period=last_quarter",
    "all dates": "/audit?since=2001-01-01",
    "two common values that never meet": f"/audit?user={TOP}&channel=slack:C0",
    "common and rare": "/audit?table=vault&kind=query",
    "every filter": f"/audit?user={TOP}&table=t0&column=id&decision=allow&channel=slack:C1"
    "&kind=query&since=2001-01-01",
    "who saw, common": "/audit/readers?column=id",
    "who saw, last quarter": "/audit/readers?column=t0.email&period=last_quarter",
    "who saw, middling": "/audit/readers?column=t50.c3&period=last_quarter",
    "who saw, rare": "/audit/readers?column=vault.secret",
    "who saw, a table": "/audit/readers?table=t1",
    "who saw, a later page": "/audit/readers?column=id&before={late}",
    "one record": "/audit/records/{middle}",
    "chain": "/audit/chain",
    "flags": "/audit/flags",
    "review": f"/audit/review?quarter={Quarter.current().earlier()}",
    "who could see what": f"/audit/review/access?on={DAY}",
    "export, rare": "/audit/export.csv?user=rare@example.com",
    "feed, from the start": "/api/v1/audit/records",
    "feed, filtered": "/api/v1/audit/records?cursor={middle}&decision=deny&limit=20",
}


def entries():
    """Skewed, as use is: a few people, channels and tables have most of it."""
    chance = random.Random(1)
    skew = list(accumulate(1 / n for n in range(1, 501)))

    def pick(names):
        return chance.choices(names, cum_weights=skew[: len(names)])[0]

    yield from [RARE] * 3
    for number in range(10**9):
        person, table = pick(PEOPLE), pick(TABLES)
        channel = pick(CHANNELS[1:] if person == TOP else CHANNELS)
        columns = ["id", *chance.sample(COLUMNS[1:], 2)]
        reads, sql = {table: columns}, f"SELECT {', '.join(columns)} FROM {table}"
        where = {"subject": person, "channel": channel, "answer_id": f"a{number}"}
        asked = {**where, "question": f"question {number}", "reads": reads}
        if chance.random() < 0.02:
            yield Entry("refusal", **asked, decision="deny", proposed_sql=sql)
            continue
        masks = {f"{table}.email": "domain"} if "email" in columns and number % 9 else {}
        texts = {"proposed_sql": sql, "executed_sql": sql}
        yield Entry("query", **asked, **texts, decision="allow", masks=masks)
        yield Entry("outcome", **where, outcome="ok", row_count=12)
        yield Entry("answer", **asked, outcome="answered")
        yield Entry("delivery", **where, reads=reads, delivered_to=channel)


def build(folder, size, settings):
    names = {**dict.fromkeys(TABLES, COLUMNS), "vault": ["secret"]}
    sql = ";".join(f"CREATE TABLE {t} ({' TEXT, '.join(c)} TEXT)" for t, c in names.items())
    catalog = {"tables": {table: {"columns": {"email": {"pii": "email"}}} for table in TABLES[:10]}}
    roles = {f"r{n}": {"grants": [{"tables": TABLES[n::10]}]} for n in range(10)}
    users = {person: {"roles": [f"r{n % 10}"]} for n, person in enumerate(PEOPLE)}
    policy = {"roles": roles, "users": users | {"reviewer": {"duties": ["reviewer"]}}}
    project = make_project(folder, sql, *map(yaml.safe_dump, (catalog, policy, settings)))
    with project.state.begin() as connection:
        for versions in (catalog_versions, policy_versions):
            connection.execute(versions.update().values(created_at=NOW - YEAR))
        fill(connection, project.audit.key, size)
    start = time.perf_counter()
    catch_up(project.state)
    print(f"{size:,} records are indexed in {time.perf_counter() - start:.1f} s", flush=True)
    with project.state.begin() as connection:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")
    return project


def fill(connection, key, size):
    """A valid chain, written in bulk and with past times."""
    (last, link), stream = connection.execute(tables.head.select()).one(), entries()
    for _ in range(size // SMALL):
        rows = list(map(row_of, islice(stream, SMALL)))
        for row in rows:
            last += 1
            at = NOW - YEAR * max(1 - last / size, 0)
            row |= {"id": last, "recorded_at": timestamp(at), "key_id": key.id}
            row["hash"] = key.record_hash(link, row)
            link = key.link_after(row["hash"])
        connection.execute(tables.records.insert(), rows)
        connection.execute(tables.reads.insert(), [r for row in rows for r in read_rows(row)])
    connection.execute(tables.head.update().values(last_id=last, link=link))


def timer(project, size):
    console = Console(project)
    page, api = console.client("reviewer"), console.api("reviewer", "audit:read")

    def seconds(path):
        path = path.format(middle=size // 2, late=size - 120)
        start = time.perf_counter()
        response = (api if path.startswith("/api/") else page).get(path)
        assert response.status_code == 200, (path, response.text)
        return time.perf_counter() - start

    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    if os.environ.get("STEWARD_DATABASE_URL"):
        sys.exit("Unset STEWARD_DATABASE_URL: this would write a million records to that log.")
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    with ExitStack() as stack:
        folder, timers = Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        for name, size in {"small": SMALL, "large": options.records}.items():
            settings = {}
            if options.postgres:
                server = stack.enter_context(postgres.running_postgres(postgres.find_binaries()))
                url = f"{server}/postgres"
                settings = {"database_url": url, "audit_key": "a" * 40, "mask_key": "m" * 40}
            project = stack.enter_context(build(folder / name, size, settings))
            timers.append(timer(project, size))
        ratios = []
        for name, path in PAGES.items():
            runs = [[seconds(path) for seconds in timers] for _ in range(REPEATS)]
            small, large = (min(times) * 1000 for times in zip(*runs, strict=True))
            ratios.append(large / small)
            print(f"{name:36} {small:6.1f} ms {large:6.1f} ms  {ratios[-1]:.2f}", flush=True)
    print(f"Median {median(ratios):.2f}, worst {max(ratios):.2f} times as long")
    return 0 if max(ratios) <= LIMIT else 1


if __name__ == "__main__":
    sys.exit(main())
