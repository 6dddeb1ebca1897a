"""Closes a request with a reply, which reaches its asker in private."""

from dataclasses import replace

from steward.agent.tasks.answer import Answer, new_answer_id
from steward.audit.entry import Entry
from steward.bot.service.conversations import Conversations
from steward.bot.service.help_requests import Kind, close_request, open_requests
from steward.bot.service.phrases import phrase
from steward.bot.service.unanswered.ledger import State
from steward.core.errors import ConfigError

MAX_REPLY_LENGTH = 2_000


def close_with_reply(
    conversations: Conversations, number: int, reply: str, by: Entry, kind: Kind | None = None
) -> None:
    """Closes it, and leaves the reply for a worker to send. An empty reply sends nothing."""
    project, author = conversations.project, by.operator if by.surface == "cli" else by.subject
    request = next((each for each in open_requests(project, kind) if each.id == number), None)
    about = conversations.turns.get(request.answer_id) if request and reply else None
    if len(reply) > MAX_REPLY_LENGTH:
        raise ConfigError(f"A reply holds at most {MAX_REPLY_LENGTH:,} characters.")
    if request and reply and not (about and about.surface):
        raise ConfigError(
            f"Steward no longer knows where this was asked. Write to {request.person} yourself, "
            "and close it without a reply."
        )
    close_request(project, number, author, by.surface, kind)
    if about is None:
        return
    language = about.answer.language
    answer = Answer(
        id=new_answer_id(),
        status="answered",
        text=phrase("team_reply", language, person=author, text=reply),
        language=language,
        # Nothing says what data a person's words hold, so no channel can be cleared for them.
        delivery="private",
        personal=True,
    )
    record = replace(by, kind="access_request", outcome="replied", details={"request": number})
    project.audit.append(replace(record, answer_id=answer.id, note=project.pii.protect(reply)[0]))
    changes = {"answer": answer, "late_for": about.answer.id, "script": (), "shown": ()}
    turn = about.model_copy(update={**changes, "thread": None})
    conversations.turns.add(turn)
    conversations.unanswered.add(turn, State.READY)
