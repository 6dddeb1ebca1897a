"""Answers "every Monday send me …", "tell me when …" and what lists or stops them."""

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.replay import reading_part
from steward.agent.saved.schedule.create import create_alert, create_digest
from steward.agent.saved.schedule.manage import list_answer, stop
from steward.agent.saved.schedule.timing import GRAMMAR
from steward.agent.tasks.answer import Answer


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    with reading_part(inquiry, inquiry.text):
        if request == "digest":
            return create_digest(inquiry)
        if request in ("alert", "maybe_alert"):
            return create_alert(inquiry, parts["condition"], is_certain=request == "alert")
    if _is_about_data(inquiry):
        return None
    return list_answer(inquiry) if request == "list" else stop(inquiry, parts["which"])


def follow_up(inquiry: Inquiry) -> Answer | None:
    is_undone = GRAMMAR.whole("stop_this", inquiry.text) is not None
    return stop(inquiry, "") if is_undone else None


def _is_about_data(inquiry: Inquiry) -> bool:
    """ "List subscriptions" means the table, where there is one. "My" makes it personal."""
    tokens = inquiry.parser.tokens(inquiry.text, search=False)
    is_known = tokens.of_kind("name") and not tokens.of_kind("unknown")
    return bool(is_known) and not GRAMMAR.search("mine", inquiry.text)
