"""The queue's promises to several processes, on SQLite and Postgres."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from steward.bot.service.chat import inbox as inbox_module
from steward.bot.service.chat.events import Action, Event, Place
from steward.bot.service.chat.inbox import Inbox
from steward.bot.service.chat.intake import Intake
from steward.bot.service.sealing import Sealer
from steward.core.state import open_state
from tests.support.state import migrated_url


@pytest.fixture(params=["sqlite", "postgres"])
def new_inbox(request, tmp_path):
    embedded = request.param == "sqlite"
    url = migrated_url(tmp_path) if embedded else request.getfixturevalue("postgres_url")
    state = open_state(url)
    yield lambda key=b"key": Inbox(state, Sealer(key), events_per_minute=1000)
    state.dispose()


def event(key, thread="t", action=Action.ASK):
    place = Place(platform="slack", conversation="C", thread=thread)
    return Event(key=key, action=action, user="U", place=place)


def keys(jobs):
    return [job.event.key for job in jobs]


def test_racing_processes_store_and_lease_each_event_once(new_inbox):
    inboxes = [new_inbox() for _ in range(3)]
    intakes = [Intake(inbox) for inbox in inboxes]
    sent = [(intake, event(str(n), str(n))) for n in range(40) for intake in intakes]

    with ThreadPoolExecutor(12) as pool:
        outcomes = list(pool.map(lambda pair: pair[0].store(pair[1]), sent))
        leased = [job for jobs in pool.map(lambda i: i.lease(40, []), inboxes * 2) for job in jobs]

    assert (outcomes.count("stored"), outcomes.count("duplicate")) == (40, 80)
    assert sorted(map(int, keys(leased))) == list(range(40))


def test_a_retry_holds_back_its_own_thread_only(new_inbox):
    inbox = new_inbox()
    inbox.add([event("first"), event("second"), event("elsewhere", "u")])
    first, elsewhere = inbox.lease(9, [])

    inbox.retry(first, 3600)
    inbox.finish(elsewhere)
    inbox.add([event("later", "u")])
    assert keys(inbox.lease(9, [])) == ["later"]

    inbox.finish(first)
    assert keys(inbox.lease(9, [])) == ["second"]


def test_a_lapsed_lease_passes_on_with_its_progress_and_fences_out_its_holder(
    new_inbox, monkeypatch
):
    monkeypatch.setattr(inbox_module, "LEASE", timedelta(0))
    stalled, other = new_inbox(), new_inbox()
    stalled.add([event("only")])
    [lost] = stalled.lease(1, [])
    stalled.note(lost, progress_message="m1")
    assert stalled.lease(1, [lost.id]) == []

    [taken] = other.lease(1, [])
    stalled.finish(lost)

    assert (taken.ticket, taken.attempt, taken.progress_message) == (lost.ticket, 2, "m1")
    assert (stalled.holds(lost), other.holds(taken), other.pending()) == (False, True, 1)


def test_a_redelivered_cancel_spares_later_questions(new_inbox):
    inbox, cancel = new_inbox(), event("cancel", action=Action.CANCEL)
    inbox.add([event("before"), cancel])
    inbox.add([event("after"), cancel])

    [before] = inbox.lease(9, [])
    inbox.finish(before)
    [after] = inbox.lease(9, [])

    assert inbox.cancelled([before.id, after.id]) == [before.id]


def test_an_event_under_a_replaced_key_does_not_block_its_thread(new_inbox):
    new_inbox(b"old").add([event("unreadable")])
    inbox = new_inbox()
    inbox.add([event("next")])

    assert keys(inbox.lease(1, []) + inbox.lease(1, [])) == ["next"]
