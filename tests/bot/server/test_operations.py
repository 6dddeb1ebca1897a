"""The pause switch and expiry, through the real server."""

from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from steward.agent.saved.schedule.store import schedules
from steward.audit.entry import Entry
from steward.bot.service import expiry, tables
from steward.bot.service.chat.scheduled import queue_due
from steward.policy.tables import past_people
from tests.support.chat.loopback import send
from tests.support.chat.office import wait_for
from tests.support.console import Console
from tests.support.figures import holds

PAUSED = "An operator has paused Steward"


def pause(office, paused=True):
    office.project.policies.pause.set(paused, Entry("", "operator:test"))


def test_a_pause_stops_questions_stored_answers_and_digests_until_it_ends(office):
    earlier = office.write(office.analyst, "revenue")
    office.write(office.analyst, "every Monday send me all time revenue")
    pause(office)
    with office.project.state.begin() as connection:
        connection.execute(schedules.update().values(due_at=datetime.now(UTC) - timedelta(days=9)))
    queries = len(office.audited("query"))

    assert office.write(office.analyst, "收入").text.startswith("管理员已暂停")
    for button in ("Download CSV", "Show the steps"):
        office.press(office.analyst, earlier, button)
        assert office.told(office.analyst).startswith(PAUSED)
    assert queue_due(office.service.parts) == []
    assert (len(office.audited("query")), office.audited("export")) == (queries, [])
    assert office.audited("answer")[-1].rule == "paused"

    pause(office, False)
    office.platform.let_time_pass(10)
    queue_due(office.service.parts)
    wait_for(lambda: "878" in office.told(office.analyst))


def test_a_pause_holds_in_the_console(closed_office):
    with closed_office.open(work=False) as office:
        client, thread = Console(office.project).client("analyst@example.com"), "/chat/0123456789ab"
        assert holds(client.send_form(thread, text="revenue").text, 878)
        pause(office)

        for page in (client.get(thread), client.send_form(thread, text="margin")):
            assert PAUSED in page.text
            assert not holds(page.text, 878) and not holds(page.text, 748)
        assert PAUSED in client.get("/dashboards").text


def test_an_answer_that_is_ready_when_the_pause_begins_is_not_sent(office, monkeypatch):
    analyst = office.project.analyst
    answer = analyst.answer
    monkeypatch.setattr(analyst, "answer", lambda asked: (answer(asked), pause(office))[0])

    office.mention(office.analyst, office.cleared, "revenue")

    assert office.audited("answer")[-1].outcome == "answered"
    assert office.public(office.cleared) == []
    assert office.told(office.analyst).startswith(PAUSED)


def test_expiry_deletes_each_thing_at_its_own_age_and_no_waiting_event(closed_office, monkeypatch):
    monkeypatch.setattr(expiry, "BATCH", 1)
    closed_office.settings["audit"] = {"retention_days": 500}
    with closed_office.open() as office:
        office.press(office.analyst, office.write(office.analyst, "revenue"), "Show the steps")
    with closed_office.open(work=False) as office:
        office.mention(office.analyst, office.cleared, "revenue", wait=False)
        state, settings = office.project.state, office.project.settings
        with state.begin() as connection:
            connection.execute(past_people.insert(), {"replaced_at": datetime.now(UTC), "key": "a"})

        def deleted_after(days):
            counts = expiry.expire(state, settings, datetime.now(UTC) + timedelta(days))
            return {table: count for table, count in counts.items() if count}

        assert deleted_after(1) == {}
        assert deleted_after(29) == {"chat_events": 2}
        assert deleted_after(399) == {"answers": 1}
        assert deleted_after(401) == {"outcomes": 1, "feedback": 1}
        assert deleted_after(501) == {"policy_past_people": 1}
        assert office.service.inbox.pending() == 1
        with state.connect() as connection:
            assert connection.execute(sa.select(tables.turns)).all() == []


@pytest.mark.parametrize("table", ["chat_events", "pause"])
def test_metrics_are_served_while_the_state_database_fails(closed_office, table):
    with closed_office.open(work=False) as office:
        with office.project.state.begin() as connection:
            connection.exec_driver_sql(f"DROP TABLE {table}")
        status, metrics = send(office.platform.port, "GET", "/metrics")

    assert (status, "steward_state_up 0.0" in metrics) == (200, True)
