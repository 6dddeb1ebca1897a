"""A follow-up that adds, such as "York too", never replaces a part of the last query."""

from steward.agent.parse.draft import Draft
from steward.agent.parse.fields import merged
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording


def with_additions(wording: Wording, draft: Draft, last: Query, edited: Query) -> Query:
    """Returns the edited query, with added values beside the earlier ones.

    Stops where what is added could only take the place of something, or might be left out instead.
    """
    tokens, same = draft.tokens, wording.definitions.same
    stop = NotUnderstood(wording.say("added_how"))
    link = _link_to_a_value(tokens)
    adds = "also" in draft.marks or link.has("next")
    if adds and _replaces_a_part(draft, last, edited):
        raise stop
    is_certain = any(not word.has("next") for word in tokens.words("also", "plus"))
    is_certain &= not draft.marks & {"only", "versus", "compare", "separately"}
    excluded = [old for old in last.filters if _leaves_out(old)]
    kept: list[Filter] = []
    for new in edited.filters:
        if new.negated or new in last.filters:
            continue
        rivals = [old for old in last.filters if same(old.field, new.field)]
        # After "excluding web", "and phone" may go on with the list of what is left out.
        if link is not NOTHING and any(map(_leaves_out, rivals or excluded)):
            raise stop
        if not adds or (not rivals and (new.test != "in" or "only" in draft.marks)):
            continue
        is_list = all(each.test == "in" and not each.negated for each in (*rivals, new))
        if not (rivals and is_list and is_certain):
            raise stop
        kept += rivals
    if not kept:
        return edited
    return edited.model_copy(update={"filters": merged([*kept, *edited.filters], same)})


def _link_to_a_value(tokens: Tokens) -> Token:
    """Returns the "and" of a message that opens as "and York" does, or `NOTHING`."""
    first = next((token for token in tokens if not token.has("and", "again")), NOTHING)
    link = tokens.before(first)
    is_link = first.kind == "value" and link.has("and") and link.text != ","
    return link if is_link and not tokens.words("only") else NOTHING


def _leaves_out(condition: Filter) -> bool:
    return condition.negated and condition.test == "in"


def _replaces_a_part(draft: Draft, last: Query, edited: Query) -> bool:
    """Whether the edit changes a part of which a query has only one."""
    parts = ["grain", "dated_by", "thresholds", *(["period", "compare"] if draft.windows else [])]
    pairs = ((getattr(last, part), getattr(edited, part)) for part in parts)
    return any(old and new and old != new for old, new in pairs)
