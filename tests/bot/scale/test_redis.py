"""The result cache, the queue and the rate limits, on a real Redis."""

from datetime import timedelta
from uuid import uuid4

import duckdb
import pytest
import yaml

from steward.bot.service.chat.events import Action, Event, Place
from steward.bot.service.chat.inbox import Inbox
from steward.bot.service.project import Project
from steward.core.errors import ConfigError
from steward.core.redis_link import RateLimit, link_of
from steward.core.settings import Settings
from steward.policy.request import Refused, Request, SystemSubject
from tests.support.postgres import free_port
from tests.support.projects import make_project

TABLES = """
CREATE TABLE orders AS SELECT * FROM (VALUES
    ('North', 111.50, DATE '2024-01-05', 'call me on ann@example.com today'),
    ('South', 505.25, DATE '2024-02-08', '')
) AS t(region, amount, day, remark);
CREATE TABLE territories AS SELECT 'North' AS region;
CREATE VIEW recent AS SELECT * FROM orders WHERE day < current_date;
"""
POLICY = """
roles:
  all: {grants: [{tables: ["*"], pii: clear}]}
  regional: {grants: [{tables: [orders], rows: "region IN :regions"}]}
  mapped: {grants: [{tables: [orders], rows: "region IN (SELECT region FROM territories)"}]}
users:
  ann: {roles: [all]}
  bob: {roles: [all]}
  north: {roles: [regional], attributes: {regions: [North]}}
  south: {roles: [regional], attributes: {regions: [South]}}
  mapped: {roles: [mapped]}
"""
TOTAL = "SELECT CAST(sum(amount) AS int) FROM orders"


@pytest.fixture
def shared(redis_server):
    return {"redis_url": redis_server.url, "scale": {"redis_prefix": uuid4().hex}}


@pytest.fixture
def project(tmp_path, shared):
    with make_project(tmp_path, TABLES, policy=POLICY, settings=yaml.safe_dump(shared)) as project:
        yield project


def run(project, sql, person="ann"):
    """The result, and the record of the query that it was kept from."""
    result = project.gateway.run(sql, Request(person))
    [ending] = project.audit.records(newest_first=True, limit=1)
    assert (ending.refers_to, ending.subject) == (result.audit_id, str(person))
    return result, ending.details.get("cached_from")


def kept(project):
    link = link_of(project.settings)
    return link.client, link.client.keys(f"{link.prefix}:result:*")


def test_a_hit_is_the_same_result_in_another_process_and_is_audited(project):
    sql = """SELECT region, amount, day, day::timestamp, day::timestamptz, TIME '10:30',
        INTERVAL 36 HOUR, 0.1::double, 'inf'::double, NULL, true FROM orders ORDER BY 1"""
    first, _ = run(project, sql)

    with Project(project.root) as other:
        again, source = run(other, sql, "bob")

    assert source == first.audit_id
    assert (again.columns, again.rows) == (first.columns, first.rows)
    assert [*map(type, again.rows[0])] == [*map(type, first.rows[0])]
    assert again.rows[0][6] == timedelta(hours=36)
    asked = project.audit.records(kind="query")[-1]
    assert (asked.id, asked.subject, asked.proposed_sql) == (again.audit_id, "bob", sql)


def test_each_row_filter_has_its_own_results_and_a_revocation_ends_them(project):
    totals = [run(project, TOTAL, person)[0].rows for person in ("ann", "north", "south") * 2]
    assert totals == [((617,),), ((112,),), ((505,),)] * 2

    without_ann = POLICY.replace("  ann: {roles: [all]}\n", "")
    project.policies.import_text(without_ann, "test", "operator", "")

    with pytest.raises(Refused):
        run(project, TOTAL, "ann")
    assert run(project, TOTAL, "bob")[1] is None


def test_a_hit_keeps_personal_data_out_and_says_so(project):
    results = [run(project, "SELECT remark FROM orders", "north") for _ in range(2)]

    (first, _), (again, source) = results
    assert source and "ann@" not in repr(again.rows)
    assert again.notices == first.notices != ()


def test_new_data_is_never_answered_from_the_cache(project):
    run(project, TOTAL)
    project.gateway.close()
    with duckdb.connect(project.private_folder / "warehouse.duckdb") as database:
        database.execute("UPDATE orders SET amount = 1")

    assert run(project, TOTAL)[0].rows == ((2,),)


def test_what_can_change_over_the_same_data_is_not_kept(project):
    for sql, person in [
        ("SELECT count(*) FROM orders WHERE day < current_date", "ann"),
        ("SELECT random() FROM orders", "ann"),
        ("SELECT * FROM orders USING SAMPLE 1", "ann"),
        ("SELECT count(*) FROM recent", "ann"),
        ("SELECT [1, 2] FROM orders", "ann"),
        (TOTAL, "mapped"),
        (TOTAL, SystemSubject("eval")),
    ]:
        run(project, sql, person)
        assert kept(project)[1] == [], sql


def test_redis_shows_no_rows_and_one_entry_cannot_stand_for_another(project):
    run(project, "SELECT region FROM orders", "north")
    client, [norths] = kept(project)
    run(project, "SELECT region FROM orders", "south")
    [souths] = set(kept(project)[1]) - {norths}
    assert b"South" not in client.get(souths) and client.ttl(souths) > 0

    client.set(norths, client.get(souths))

    assert run(project, "SELECT region FROM orders", "north")[0].rows == (("North",),)


def test_a_server_is_cached_only_by_its_freshness_query(tmp_path, shared, postgres_url):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as loader:
        loader.execute("CREATE TABLE orders AS SELECT 1 AS amount; CREATE TABLE loads (id int)")
        settings = shared | {"warehouse": {"url": postgres_url}}
        with make_project(tmp_path, "SELECT 1", settings=yaml.safe_dump(settings)) as unmarked:
            assert [run(unmarked, TOTAL, "admin")[1] for _ in range(2)] == [None, None]
        settings["scale"]["freshness_sql"] = "SELECT max(id) FROM loads"
        (tmp_path / "steward.yaml").write_text(yaml.safe_dump(settings))

        def twice_after(load):
            loader.execute(load)
            results = [run(marked, TOTAL, "admin") for _ in range(2)]
            return [(result.rows[0][0], source is not None) for result, source in results]

        with Project(tmp_path) as marked:
            assert twice_after("SELECT 1") == [(1, False), (1, False)]
            assert twice_after("INSERT INTO loads VALUES (1)") == [(1, False), (1, True)]
            load = "UPDATE orders SET amount = 7; INSERT INTO loads VALUES (2)"
            assert twice_after(load) == [(7, False), (7, True)]
            assert twice_after("DROP TABLE loads") == [(7, False), (7, False)]


def test_the_queue_gives_each_id_to_one_worker_and_a_limit_holds_across_processes(project):
    link = link_of(project.settings)
    one, other = (Inbox(project.state, project.sealer, 2, link) for _ in range(2))
    events = [
        Event(key=key, action=Action.ASK, user="U", place=Place(platform="slack", conversation=key))
        for key in "abcd"
    ]

    outcomes = one.add(events[:1] * 2) + other.add(events[1:])

    assert outcomes == ["stored", "duplicate", "stored", "throttled", "throttled"]
    assert (one.queue.take(2), other.queue.take(2), one.queue.take(2)) == ([1, 2], [3], [])
    assert [job.throttled for job in other.lease(9, [], [2, 3])] == [False, True]


def test_a_rate_limit_is_shared_and_still_counts_without_redis(shared):
    one, other = (RateLimit(Settings.model_validate(shared), "test", 2) for _ in range(2))
    alone = RateLimit(Settings(redis_url=f"redis://127.0.0.1:{free_port()}"), "test", 2)

    assert [each.allows("ann") for each in (one, other, other)] == [True, True, False]
    assert one.allows("bob")
    assert [alone.allows("ann") for _ in range(3)] == [True, True, False]


def test_a_bad_address_is_named_without_its_password(redis_server):
    with pytest.raises(ConfigError, match="STEWARD_REDIS_URL is not valid") as refused:
        link_of(Settings(redis_url="http://:secret@127.0.0.1"))
    assert "secret" not in str(refused.value)
