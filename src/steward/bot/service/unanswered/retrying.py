"""Asks unanswered questions again after each change, to learn which can now be answered."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import cache

from steward.agent.analyses.runner import UNATTENDED
from steward.agent.queries.drift_guard import RULE as DRIFTED
from steward.agent.tasks.answer import Answer, Question
from steward.agent.turn.analyst import Analyst
from steward.bot.service.conversations import Conversations
from steward.bot.service.turns import Turn
from steward.bot.service.unanswered.ledger import Row, Stamp, State
from steward.catalog.redefined import is_redefined
from steward.catalog.words import value_key

MAX_RETRIED_AT_ONCE = 25  # by a worker, whose other chores wait meanwhile
MAX_RETRIED_FOR_DATA = 100  # the newest that wait, after a change to nothing but the data
MAX_FAILURES = 3
AFTER_A_FAILURE = timedelta(minutes=10)
OPERATOR = "system:inbox"


def retry_changed(conversations: Conversations, limit: int | None = MAX_RETRIED_AT_ONCE) -> int:
    """Tries those that a change may have helped. Returns how many became ready."""
    project, ledger = conversations.project, conversations.unanswered
    rows = ledger.rows(State.OPEN, State.SETTLED)
    if not rows or project.policies.pause.current():
        return 0
    conversations.refresh()
    due = _due(conversations, rows)
    due.sort(key=lambda row: (row.state != State.OPEN, row.tried_at))
    ready = 0
    for row in due[:limit]:
        turn = conversations.turns.get(row.answer_id)
        if turn is None:
            ledger.move(row.answer_id, State(row.state), state=State.CLOSED)
            continue
        answer = try_again(project.analyst, row, turn, OPERATOR)
        ready += note_try(conversations, row, turn, answer)
    return ready


def try_again(analyst: Analyst, row: Row, turn: Turn, operator: str) -> Answer:
    """Returns what the asker would get now. Nobody is sent it, and the log calls it a trial."""
    # Under the first answer's id, so that erasing that answer reaches these records too.
    question = Question("", row.person, "curation", operator, answer_id=row.answer_id)
    if row.state == State.SETTLED:  # a name that they taught for themselves helps nobody else
        question = replace(question, trial=())
    return ask_again(analyst, question, row, turn)


def ask_again(analyst: Analyst, question: Question, row: Row, turn: Turn) -> Answer:
    """Asks it with the dates that were meant. A model is called only where it may now help."""
    question = replace(question, today=day_meant(row, turn))
    answer = analyst.again(question, turn.answer, with_model=False)
    if answer.status == "clarify" and _is_worth_a_model(row, turn.answer, answer):
        return analyst.again(question, turn.answer, with_model=True)
    return answer


def day_meant(row: Row, turn: Turn) -> date:
    return (turn.answer.gap and turn.answer.gap.today) or turn.today or row.created_at.date()


def is_answer(answer: Answer) -> bool:
    return answer.status == "answered" and bool(answer.evidence or answer.task)


def note_try(conversations: Conversations, row: Row, turn: Turn, answer: Answer) -> bool:
    """Records how a try ended. Returns whether the asker is now owed an answer."""
    state = State.SETTLED if row.state == State.SETTLED else State.OPEN
    if is_answer(answer):
        state = State.READY if state is State.OPEN else State.CLOSED
    elif answer.gap and answer.gap.rule == UNATTENDED:
        state = State.CLOSED
    failed = answer.status == "failed" or bool(answer.gap and answer.gap.rule == "paused")
    moved = conversations.unanswered.move(
        row.answer_id,
        State(row.state),
        state=state,
        tried_at=datetime.now(UTC),
        tried_under=row.tried_under,
        failures=row.failures + 1 if failed else 0,
        known=row.known if failed or is_answer(answer) else words_known(turn.answer, answer),
    )
    return moved and state is State.READY


def _due(conversations: Conversations, rows: list[Row]) -> list[Row]:
    """Returns those to try, each with its new stamp. The others get theirs at once."""
    ledger, store = conversations.unanswered, conversations.project.catalogs
    redefined = cache(lambda then, now: is_redefined(store, then, now))
    accesses = {person: conversations.access(person) for person in {row.person for row in rows}}
    stamps = {person: ledger.stamp(access) for person, access in accesses.items() if access}
    newest = [row for row in rows if row.state == State.OPEN][:MAX_RETRIED_FOR_DATA]
    due: list[Row] = []
    passed: list[Row] = []
    for row in (row for row in rows if row.person in stamps):
        was, now = Stamp.of(row), stamps[row.person]
        stamped = row._replace(tried_under=str(now))
        is_rested = datetime.now(UTC) - row.tried_at >= AFTER_A_FAILURE
        if was.rights != now.rights or (0 < row.failures < MAX_FAILURES and is_rested):
            due.append(stamped)
        elif was != now:
            is_due = redefined(was.version, now.version) or (
                row in newest and (was.faults != now.faults or _waits_for_data(conversations, row))
            )
            (due if is_due else passed).append(stamped)
    ledger.restamp(passed)
    return due


def _waits_for_data(conversations: Conversations, row: Row) -> bool:
    """Whether it failed, met drift, or has a word that may be a value which has since come."""
    turn = conversations.turns.get(row.answer_id)
    if turn is None or (gap := turn.answer.gap) is None:
        return False
    if turn.answer.status == "failed" or row.failures or gap.rule == DRIFTED:
        return True
    indexed = conversations.project.catalogs.values.find(set(map(value_key, gap.words)))
    return bool(indexed or (gap.words and gap.stands_for == "value"))


def _is_worth_a_model(row: Row, first: Answer, now: Answer) -> bool:
    """Whether a model read it the first time, and a word or the policy has changed since."""
    if not (first.trace and now.trace and (first.model_calls or first.status != "clarify")):
        return False
    return (
        bool(words_known(first, now) & ~row.known)
        or first.status == "failed"
        or (first.status == "refused" and first.trace.policy_version != now.trace.policy_version)
    )


def words_known(first: Answer, now: Answer) -> int:
    """Returns a bit for each of the first answer's unknown words that is unknown no longer."""
    words = first.gap.words[:30] if first.gap else ()  # as many bits as the column holds
    left = now.gap.words if now.gap else ()
    return sum(1 << place for place, word in enumerate(words) if word not in left)
