"""Store, acknowledge, then work: retries, order, limits and restarts, on both platforms."""

import sqlalchemy as sa

from steward.bot.service import tables
from steward.bot.service.chat import workers
from tests.support.chat.loopback import Rejected
from tests.support.chat.office import wait_for


def test_a_redelivered_event_gives_one_answer(office):
    payloads, _ = office.platform.mentioning(office.analyst, office.cleared, "revenue")

    office.act(payloads * 2)
    office.act(payloads)

    assert len(office.platform.messages) == len(office.audited("answer")) == 1


def test_a_thread_keeps_its_order_and_does_not_hold_up_others(office):
    with office.warehouse_held():
        thread = office.mention(office.analyst, office.cleared, "revenue", wait=False)
        office.reply(office.analyst, office.cleared, "only North", thread, wait=False)
        office.reply(office.analyst, office.cleared, "and margin?", thread, wait=False)
        office.act(office.platform.writing_directly(office.south, "access"), wait=False)
        wait_for(lambda: office.direct(office.south))
        assert office.public(office.cleared) == []
    office.settle()

    replies = zip(office.public(office.cleared), ("878", "373", "313"), strict=True)
    assert all(number in reply.text for reply, number in replies)


def test_progress_is_one_message_that_becomes_the_answer(closed_office):
    with closed_office.open(progress_after_seconds=0.01) as office:
        with office.warehouse_held():
            office.mention(office.analyst, office.cleared, "revenue by region", wait=False)
            [progress] = wait_for(lambda: office.public(office.cleared))
        office.settle()

    [reply] = office.public(office.cleared)
    assert (reply.id, reply.earlier) == (progress.id, [progress])
    assert ["South", "505"] in reply.table
    assert sum(bool(message.picture) for message in office.platform.messages) == 1


def progress_message(office):
    with office.project.state.connect() as connection:
        return connection.scalar(sa.select(sa.func.max(tables.chat_events.c.progress_message)))


def test_the_steps_of_long_work_update_that_message(closed_office):
    with closed_office.open(progress_after_seconds=0.01) as office:
        answer = office.project.analyst.answer

        def in_steps(question):
            wait_for(lambda: progress_message(office))
            for step in ("Step 1 of 2", "Step 2 of 2"):
                question.progress(step)
            return answer(question)

        office.project.analyst.answer = in_steps
        office.mention(office.analyst, office.cleared, "revenue")

    [reply] = office.public(office.cleared)
    assert "878" in reply.text
    assert [message.text for message in reply.earlier][-2:] == ["Step 1 of 2", "Step 2 of 2"]


def test_only_the_asker_can_cancel(closed_office):
    with closed_office.open(progress_after_seconds=0.01) as office, office.warehouse_held():
        office.mention(office.analyst, office.cleared, "revenue", wait=False)
        [progress] = wait_for(lambda: office.public(office.cleared))
        office.press(office.north, progress, "Cancel", wait=False)
        wait_for(lambda: len(office.platform.messages) == 2)
        assert office.told(office.north) == "Nothing of yours is running here."
        assert office.service.inbox.pending() >= 1

        office.press(office.analyst, progress, "Cancel")

    assert [reply.text for reply in office.public(office.cleared)] == ["Cancelled."]


def test_typing_cancel_works_while_every_worker_is_busy(closed_office):
    with closed_office.open(workers=1) as office, office.warehouse_held() as begun:
        office.act(office.platform.writing_directly(office.analyst, "revenue"), wait=False)
        assert begun.wait(60)

        assert office.write(office.analyst, "cancel").text == "Cancelled."


def test_what_was_acknowledged_is_answered_after_a_restart(closed_office):
    with closed_office.open(work=False) as office:
        office.mention(office.analyst, office.cleared, "revenue", wait=False)
    assert office.platform.messages == []

    with closed_office.open() as office:
        office.settle()

    assert "878" in office.public(office.cleared)[0].texts[0]


def test_long_work_keeps_its_lease(closed_office, monkeypatch):
    monkeypatch.setattr(workers, "RENEW_SECONDS", 0.01)

    def lease_end():
        with closed_office.project.state.connect() as connection:
            return connection.scalar(sa.select(tables.chat_events.c.held_until))

    with closed_office.open() as office, office.warehouse_held() as begun:
        office.mention(office.analyst, office.cleared, "revenue", wait=False)
        assert begun.wait(60)
        first = lease_end()

        assert wait_for(lambda: lease_end() > first)


def test_an_event_that_cannot_be_stored_is_not_acknowledged(office):
    payloads, _ = office.platform.mentioning(office.analyst, office.cleared, "revenue")
    refuse = "CREATE TRIGGER refuse BEFORE INSERT ON chat_events BEGIN SELECT RAISE(FAIL, ''); END"
    with office.project.state.begin() as connection:
        connection.exec_driver_sql(refuse)

    status, _ = office.platform.deliver(payloads[0])

    assert status >= 500


def test_retry_after_is_honoured(office):
    slow_down = Rejected("ratelimited", 429, {"Retry-After": "1"})
    office.platform.fail(office.platform.post_operation, slow_down)

    office.mention(office.analyst, office.cleared, "revenue")

    assert len(office.public(office.cleared)) == 1
    assert office.service.metrics.failures.collect()[0].samples == []


def test_an_outage_is_waited_out_without_asking_the_warehouse_again(office):
    office.platform.fail(office.platform.post_operation, Rejected("service_unavailable", 503))

    office.mention(office.analyst, office.cleared, "revenue")

    assert "878" in office.public(office.cleared)[0].texts[0]
    assert len(office.audited("answer")) == 1


def test_a_fault_gets_an_apology_that_does_not_quote_it(office, monkeypatch):
    def broken(question):
        raise RuntimeError("South had 505")

    monkeypatch.setattr(office.project.analyst, "answer", broken)

    office.mention(office.analyst, office.uncleared, "revenue")

    [apology] = office.platform.messages
    assert apology.text.startswith("Sorry, something went wrong")
    assert "South" not in apology.everything


def test_each_persons_rate_is_limited_with_one_notice(closed_office):
    with closed_office.open(events_per_minute=2) as office:
        for _ in range(5):
            office.write(office.north, "access")
        other = office.write(office.south, "access")

    *served, notice = office.direct(office.north)
    assert len(served) == 2
    assert notice.text.startswith("That is more than 2 messages in a minute")
    assert "South" in other.text


def test_stored_questions_and_results_are_unreadable_in_the_database(closed_office):
    with closed_office.open() as office:
        with office.warehouse_held():
            office.mention(office.analyst, office.cleared, "revenue of Cocoa", wait=False)
            with office.project.state.connect() as connection:
                waiting = connection.execute(sa.select(tables.chat_events)).all()
        office.settle()
        with office.project.state.connect() as connection:
            answers = connection.execute(sa.select(tables.answers)).all()
            assert connection.scalars(sa.select(tables.chat_events.c.sealed)).all() == [None]

    assert "Cocoa" not in repr([tuple(row) for row in (*waiting, *answers)])
    assert "505" in office.public(office.cleared)[0].texts[0]
