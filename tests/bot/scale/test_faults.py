"""One part after another fails under real processes. They share a fleet, so the order matters."""

import sys
import time
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from steward.agent.saved.schedule.store import schedules
from steward.audit.verify import verify
from tests.support.chat.office import wait_for
from tests.support.fleet.disk import full
from tests.support.fleet.fleet import running_fleet
from tests.support.fleet.slack import BROKEN, SLOW_DOWN
from tests.support.fleet.traffic import Asked, Traffic
from tests.support.model import Raw
from tests.support.postgres import find_binaries
from tests.support.redis_server import require_redis

SETTINGS = {
    "chat": {"workers": 2, "events_per_minute": 1000},
    "warehouse": {"timeout_seconds": 6},
    "model": {"timeout_seconds": 1, "retries": 0},
}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    require_redis()
    pytest.importorskip("psycopg", reason="the postgres extra is not installed")
    if sys.platform != "linux" or not find_binaries():
        pytest.skip("needs Linux and Postgres")
    with running_fleet(tmp_path_factory.mktemp("fleet"), people=2, **SETTINGS) as fleet:
        for process in (fleet.add_web(), fleet.add_worker(), fleet.add_worker()):
            process.await_start()
        yield fleet


@pytest.fixture
def traffic(fleet):
    fleet.warehouse.take(0)
    fleet.slack.messages.clear()
    traffic = Traffic(fleet)
    yield traffic
    assert traffic.unaudited() == []
    assert verify(fleet.project.audit).intact


def replies(traffic):
    traffic.settle()
    return list(traffic.outcomes().values())


def ask_into_a_slow_warehouse(fleet, traffic, count, running):
    """Returns once `running` of the questions are in the warehouse."""
    before = len(fleet.warehouse.queries())
    fleet.warehouse.take(3)
    traffic.ask(count)
    wait_for(lambda: len(fleet.warehouse.queries()) >= before + running, 90)
    fleet.warehouse.take(0)


def write(fleet, traffic, person, text):
    [payload] = fleet.slack.writing_directly(person, text)
    traffic.deliver(Asked("", 0, payload))
    traffic.settle()
    return fleet.slack.messages[-1]


def test_a_schedule_fires_once_across_workers(fleet, traffic):
    write(fleet, traffic, fleet.people[0], "every Monday send me all time revenue")
    fleet.slack.messages.clear()
    with fleet.project.state.begin() as connection:
        connection.execute(schedules.update().values(due_at=datetime.now(UTC) - timedelta(days=1)))

    wait_for(lambda: fleet.project.audit.records(kind="schedule_run") or time.sleep(0.2), 90)
    traffic.settle()

    assert len(fleet.project.audit.records(kind="schedule_run")) == 1
    assert ["came to" in message.text for message in fleet.slack.messages] == [True]


def test_a_killed_workers_questions_are_answered_by_another(fleet, traffic):
    ask_into_a_slow_warehouse(fleet, traffic, 4, running=4)

    fleet.workers[0].kill()

    assert replies(traffic) == [["right"]] * 4
    assert sum(event.attempts > 1 for event in traffic.events().values()) == 2


def test_redis_comes_back_empty(fleet, traffic):
    import redis

    ask_into_a_slow_warehouse(fleet, traffic, 5, running=2)
    with redis.from_url(fleet.redis.url) as client:
        assert client.llen("steward:events") >= 3

    fleet.redis.crash()
    traffic.ask(2)
    fleet.redis.start()
    traffic.ask(2)

    assert replies(traffic) == [["right"]] * 9


def test_a_revoked_grant_is_not_served_while_redis_is_down(fleet, traffic):
    person, policy = fleet.people[1], fleet.policy()
    assert "came to" in write(fleet, traffic, person, "all time revenue").text
    del policy["users"][person.address]

    fleet.redis.crash()
    fleet.project.policies.import_text(yaml.safe_dump(policy), "test", "operator", "")
    reply = write(fleet, traffic, person, "all time revenue")
    fleet.project.policies.import_text(yaml.safe_dump(fleet.policy()), "test", "operator", "")
    fleet.redis.start()

    assert "has no access" in reply.text


def test_postgres_crashes_in_mid_answer(fleet, traffic):
    ask_into_a_slow_warehouse(fleet, traffic, 3, running=2)

    fleet.postgres.crash()
    late = traffic.question()
    acknowledged = traffic.offer(late)
    wait_for(lambda: "event_failed" in fleet.workers[1].log.read_text(), 90)
    fleet.postgres.start()
    fleet.project.state.dispose()
    traffic.deliver(late)

    assert not acknowledged
    assert replies(traffic) == [["right"]] * 4
    assert not [each for each in fleet.slack.messages if each.text.startswith("Working")]


def test_a_stalled_warehouse_and_model_each_end_in_a_plain_reply(fleet, traffic):
    fleet.warehouse.take(3600)
    fleet.model.replies = [Raw(delay=5)] * 5
    traffic.ask()
    traffic.ask(kind="model")

    assert replies(traffic) == [["warehouse timeout"], ["model timeout"]]


@pytest.mark.parametrize("rejection", [SLOW_DOWN, BROKEN], ids=["429", "500"])
def test_an_outage_of_slack_is_waited_out(fleet, traffic, rejection):
    before = fleet.slack.rejected
    with fleet.slack.answering_only(rejection):
        traffic.ask(2)
        wait_for(lambda: fleet.slack.rejected >= before + 5)

    assert replies(traffic) == [["right"]] * 2


def test_the_disk_of_postgres_fills(fleet, traffic):
    if fleet.disk is None:
        pytest.skip("this account may not mount a small file system")

    with full(fleet.disk):
        for _ in range(60):  # until its pages have no room left
            traffic.offer(traffic.question())
            if "No space left" in fleet.postgres.log.read_text():
                break
            time.sleep(0.2)

    assert "No space left" in fleet.postgres.log.read_text()
    assert replies(traffic) == [["right"]] * len(traffic.asked)


def test_a_worker_that_is_told_to_stop_ends_its_answers_and_takes_no_more(fleet, traffic):
    ask_into_a_slow_warehouse(fleet, traffic, 3, running=2)

    fleet.workers[1].terminate()

    assert fleet.workers[1].wait(60) == 0
    assert sorted(traffic.outcomes().values()) == [[], ["right"], ["right"]]
    assert [event.attempts for event in traffic.events().values() if event.pending] == [0]
