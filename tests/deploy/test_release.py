"""The chart's own commands and environment, as processes over real Postgres and Redis."""

import json
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
import yaml

from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.core.state import open_state
from steward.policy.pause import PauseSwitch
from tests.support import pods
from tests.support.chat.loopback import send
from tests.support.chat.office import Office, wait_for
from tests.support.chat.slack import Slack
from tests.support.collector import attributes, collector
from tests.support.postgres import free_port, fresh_database
from tests.support.redis_server import redis_server  # noqa: F401

WAREHOUSE = """
CREATE TABLE orders(id, region, amount) AS VALUES (1, 'North', 111), (2, 'South', 505);
CREATE VIEW session AS SELECT current_setting('application_name') AS tag;
"""
POLICY = {
    "roles": {
        "north": {
            "grants": [{"tables": ["orders"], "rows": "region = 'North'"}, {"tables": ["session"]}]
        }
    },
    "users": {"north@example.com": {"roles": ["north"]}},
}


def get(port, path):
    with suppress(ConnectionError):
        return send(port, "GET", path)
    return None, ""


@pytest.fixture(scope="module")
def release(render, postgres_server, redis_server, tmp_path_factory):  # noqa: F811
    import psycopg

    folder = tmp_path_factory.mktemp("release")
    with ExitStack() as stack:
        slack, (traces, spans) = stack.enter_context(Slack()), stack.enter_context(collector())
        state, warehouse = (stack.enter_context(fresh_database(postgres_server)) for _ in "12")
        with psycopg.connect(warehouse) as connection:
            connection.execute(WAREHOUSE)
        secret = {
            "STEWARD_DATABASE_URL": state.replace("@", ":state-password@"),
            "WAREHOUSE_URL": warehouse.replace("@", ":warehouse-password@"),
            "STEWARD_REDIS_URL": redis_server.url,
            "STEWARD_MASK_KEY": "the mask key",
            "STEWARD_AUDIT_KEY": "the audit key",
            "SLACK_BOT_TOKEN": slack.settings["bot_token"],
            "SLACK_SIGNING_SECRET": slack.settings["signing_secret"],
        }
        slack.port = free_port()
        values = {
            "env": {
                "SLACK_API_URL": slack.settings["api_url"],
                "OTEL_EXPORTER_OTLP_ENDPOINT": traces,
                "OTEL_BSP_SCHEDULE_DELAY": "50",
            },
            "settings": {"chat": {"progress_after_seconds": 120}},
            "catalog": {"own.yaml": "metrics: {takings: {table: orders, sql: sum(orders.amount)}}"},
            "policy": yaml.safe_dump(POLICY),
            "web": {"port": slack.port},
            "jobs": {"checkpointFile": "/kept/checkpoints.jsonl"},
            "extraVolumes": [{"name": "kept", "emptyDir": {}}],
            "extraVolumeMounts": [{"name": "kept", "mountPath": "/kept"}],
        }

        def start(kind, part):
            # Pods each have an address, but here they share one.
            manifests = render(**values, metrics={"port": free_port()})
            pod = pods.start(
                manifests[kind, part], manifests["ConfigMap", "project"], secret, folder
            )
            stack.enter_context(pod)
            stack.callback(pod.terminate)
            [pod.container] = pods.pod_of(manifests[kind, part])["containers"]
            pod.ports = {
                each["name"]: each["containerPort"] for each in pod.container.get("ports", ())
            }
            if kind != "Deployment":
                assert pod.wait(120) == 0, pod.log.read_text()
            return pod

        def probe(pod, name):
            assert pod.poll() is None, pod.log.read_text()
            target = pod.container[name]["httpGet"]
            return get(pod.ports[target["port"]], target["path"])[0] == 200

        def write(text):
            known = len(office.direct(office.north))
            office.act(slack.writing_directly(office.north, text), wait=False)
            return wait_for(lambda: office.direct(office.north)[known:], 60)[0]

        office = Office(folder, slack)
        start("Job", "migrate")
        web, worker = start("Deployment", "web"), start("Deployment", "worker")
        start("Job", "publish")
        for name in ("startupProbe", "livenessProbe", "readinessProbe"):
            wait_for(lambda name=name: probe(web, name) and probe(worker, name), 90)
        audit = AuditLog(open_state(state), secret["STEWARD_AUDIT_KEY"].encode())
        stack.callback(audit.state.dispose)
        yield SimpleNamespace(
            web=web,
            worker=worker,
            start=start,
            write=write,
            audit=audit,
            spans=spans,
            secret=secret,
        )
    assert (web.returncode, worker.returncode) == (0, 0)


def test_it_answers_under_the_catalog_and_policy_of_its_values(release):
    assert "111" in release.write("takings").texts[0]


def test_one_id_is_in_the_log_the_trace_the_audit_log_and_the_warehouse(release):
    reply = release.write("SELECT tag FROM session")
    [query] = release.audit.records(kind="query", newest_first=True, limit=1)

    def trace():
        return {s.name: s for s in release.spans if s.trace_id.hex() == query.answer_id.zfill(32)}

    assert f"steward audit {query.id} answer {query.answer_id}" in reply.everything
    assert query.answer_id in release.worker.log.read_text()
    wait_for(lambda: "event" in trace())
    spans = trace()
    assert spans["query"].parent_span_id == spans["answer"].span_id
    assert (
        spans["answer"].parent_span_id == spans["delivery"].parent_span_id == spans["event"].span_id
    )
    assert attributes(spans["query"])["steward.audit_id"] == query.id


def test_a_pause_reaches_the_running_worker(release):
    switch, by = PauseSwitch(release.audit), Entry("", "operator:test")
    switch.set(True, by)
    reply, metrics = release.write("takings"), get(release.web.ports["metrics"], "/metrics")[1]
    switch.set(False, by)

    assert reply.text.startswith("An operator has paused Steward")
    assert "steward_paused 1.0" in metrics


def test_workers_have_metrics_and_the_public_port_has_none(release):
    release.write("takings")
    metrics = get(release.worker.ports["metrics"], "/metrics")[1]

    assert 'steward_stage_seconds_count{outcome="answered",stage="answer"}' in metrics
    assert "steward_events_pending" in metrics
    assert get(release.web.ports["http"], "/metrics")[0] != 200


def test_logs_traces_and_metrics_hold_no_secret_person_question_or_row(release):
    release.write("takings from zoe@private.example")
    release.write("SELECT region::int FROM orders")  # the warehouse's error quotes the cell
    wait_for(lambda: any(s.status.code and s.name == "answer" for s in release.spans))
    logs = release.web.log.read_text() + release.worker.log.read_text()
    told = logs + str(release.spans) + get(release.worker.ports["metrics"], "/metrics")[1]

    assert {"serving", "answered"} <= {json.loads(line)["event"] for line in logs.splitlines()}
    private = ("-password", "zoe", "north", "takings", "select", *release.secret.values())
    assert [text for text in private if text.lower() in told.lower()] == []


def test_the_checkpoint_job_appends_the_newest_record(release):
    before = release.audit.records(newest_first=True, limit=1)[0].id
    job = release.start("CronJob", "checkpoint")
    line = (job.folders["/kept"] / "checkpoints.jsonl").read_text()

    assert line == job.log.read_text()
    assert json.loads(line)["record"] >= before


def test_nothing_is_written_into_the_read_only_project(release):
    for pod in (release.web, release.worker):
        files = {path.name for path in pod.folders["/project"].iterdir()}
        assert files == {"steward.yaml", "policy.yaml", "catalog.own.yaml"}
