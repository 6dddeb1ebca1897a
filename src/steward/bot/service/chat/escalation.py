"""Files a request for access or for the data team, and tells those who handle it."""

from steward.bot.service.chat.events import Action
from steward.bot.service.chat.exchange import Exchange
from steward.bot.service.chat.fitting import clip
from steward.bot.service.chat.platform import best_effort
from steward.bot.service.chat.replies import Reply
from steward.bot.service.help_requests import Kind, file_request
from steward.bot.service.phrases import phrase
from steward.bot.service.turns import Turn

QUESTION_LENGTH = 1000


def escalate(exchange: Exchange, about: Turn) -> None:
    settings = exchange.settings
    kind: Kind = "access" if exchange.event.action is Action.REQUEST_ACCESS else "question"
    number, new = file_request(exchange.project, kind, about, exchange.platform.name)
    if not new:
        exchange.tell("request_repeated", id=number)
        return
    notices = (
        phrase("notify_asked", question=clip(about.question, QUESTION_LENGTH)),
        phrase("notify_how", answer=about.answer.id, id=number),
    )
    reply = Reply(phrase(f"notify_{kind}", id=number, person=about.asker), notices=notices)
    people = settings.admins if kind == "access" else settings.data_team or settings.admins
    told = [_notify(exchange, person, reply) for person in people]
    exchange.tell("request_filed" if any(told) else "request_filed_untold", id=number)


def _notify(exchange: Exchange, person: str, reply: Reply) -> bool:
    name, _, user = person.partition(":")
    if platform := exchange.parts.platforms.get(name):
        with best_effort("notification"):
            platform.post(platform.open_private(user, exchange.event.place), reply)
            return True
    return False
