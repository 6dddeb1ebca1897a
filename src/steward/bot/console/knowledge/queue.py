"""One queue of what waits for a data steward, and the decision on each item."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, NamedTuple

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from steward.agent.documents.citing import citation
from steward.agent.documents.shelf import reading
from steward.agent.memory.lessons import Memory
from steward.agent.saved.recipe.store import SavedRecipe
from steward.bot.console.gates import Steward
from steward.bot.console.rendering import link, paged
from steward.bot.console.visit import Visit
from steward.bot.service.help_requests import open_requests
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.quality.reviews import Reviews
from steward.bot.service.unanswered.replying import MAX_REPLY_LENGTH, close_with_reply
from steward.catalog.documents import document_id
from steward.core.errors import ConfigError

KINDS = {
    "question": "Handed-over questions",
    "correction": "Corrections",
    "proposal": "Proposed changes",
    "recipe": "Recipes",
    "shared": "Already shared",
    "declined": "Declined",
}
DECIDED = ("shared", "declined")
SHARES = {"100": "Everyone", "50": "Half of people", "10": "A tenth of people"}
LONGEST_REASON = 500
_HIDDEN = "This is about data that you may not see in full. Ask a steward who may."
_DECIDED_MEANWHILE = (
    "Someone decided on this while your page was open, so nothing was changed. "
    "This is how it stands now."
)

Number = Annotated[int, Field(ge=1, lt=2**31)]

router = APIRouter(prefix="/knowledge/queue")


class Item(NamedTuple):
    kind: str
    id: int
    text: str
    owner: str
    since: datetime
    page: str


@router.get("")
def queue(visit: Steward, kind: str = "", page: int = 1) -> Response:
    reviews, clearance = _reviews(visit), Clearance(visit.project, visit.person)
    items = list(_items(visit, reviews, clearance))
    waiting = sorted((i for i in items if i and i.kind not in DECIDED), key=lambda item: item.since)
    lists = {"": waiting} | {k: [i for i in items if i and i.kind == k] for k in KINDS}
    shown = paged(lists.get(kind, []), page, 25)
    trials = {i.page: reviews.last_trial(i.id) for i in shown.items if "/memory/" in i.page}
    return visit.page(
        "knowledge/queue.html",
        kind=kind,
        tabs={k: (KINDS.get(k, "All waiting"), len(each)) for k, each in lists.items()},
        items=shown,
        trials=trials,
        hidden=items.count(None),
        longest_reply=MAX_REPLY_LENGTH,
    )


@router.post("/question/{number}")
def close_question(visit: Steward, number: Number) -> Response:
    reply = visit.field("reply")
    close_with_reply(visit.conversations, number, reply, visit.entry(), "question")
    told = "is closed, and its asker will get your reply" if reply else "is closed"
    return visit.redirect("/knowledge/queue", f"Question {number} {told}.")


@router.get("/memory/{number}")
def memory(visit: Steward, number: Number) -> Response:
    return _memory_page(visit, _memory(visit, number))


@router.post("/memory/{number}")
def decide(visit: Steward, number: Number) -> Response:
    found, reviews = _memory(visit, number), _reviews(visit)
    share, reason = _chosen_share(visit, found), visit.field("reason")[:LONGEST_REASON]
    shares = _shares(found)
    if _is_stale(visit, reviews.stage(found)):
        return _memory_page(visit, found, _DECIDED_MEANWHILE, 409)
    try:
        match visit.field("action"):
            case "try":
                reviews.try_out(found)
                return _memory_page(visit, found)  # with the share and reason as they were given
            case "decline":
                reviews.decline(found)
                return visit.redirect("/knowledge/queue", f"Memory {number} is not shared.")
            case "approve" if share in shares:
                if not reviews.approve(found, int(share), reason):
                    raise ConfigError("The checks object. To approve it anyway, give a reason.")
                reach = f"{shares[share].lower()} who may see what it names"
                return visit.redirect("/knowledge/queue", f"Memory {number} applies to {reach}.")
        raise ConfigError("Choose what to do with it.")
    except ConfigError as error:
        return _memory_page(visit, found, str(error), 400)


@router.get("/recipe/{number}")
def recipe(visit: Steward, number: Number) -> Response:
    return visit.page("knowledge/recipe.html", recipe=_recipe(visit, number))


@router.post("/recipe/{number}")
def decide_recipe(visit: Steward, number: Number) -> Response:
    found, store = _recipe(visit, number), visit.project.analyst.stores.recipes
    if _is_stale(visit, found.status):
        return visit.page("knowledge/recipe.html", 409, recipe=found, error=_DECIDED_MEANWHILE)
    if visit.field("action") == "approve":
        store.approve(found.id, visit.entry())
        told = "is shared with everyone who may see what it reads"
    elif visit.field("action") == "decline":
        store.reject(found.id, visit.entry())
        told = "is its owner's alone"
    else:
        raise ConfigError("Choose what to do with it.")
    return visit.redirect("/knowledge/queue", f"Recipe {number} {told}.")


def _items(visit: Visit, reviews: Reviews, clearance: Clearance) -> Iterator[Item | None]:
    """None for each one that is about data which the steward may not see."""
    for asked in open_requests(visit.project, "question"):  # its asker handed it to them
        trace = link("/quality/trace", answer=asked.answer_id)
        yield Item("question", asked.id, asked.question, asked.person, asked.created_at, trace)
    for each, stage in reviews.staged():
        kinds = {"personal": "correction", "everyone": "shared", "declined": "declined"}
        kind = kinds.get(stage, "proposal")
        page = f"{router.prefix}/memory/{each.id}"
        if clearance.sees_memory(each):
            yield Item(kind, each.id, each.text, each.owner, each.created_at, page)
        elif kind not in DECIDED:
            yield None
    for saved in visit.project.analyst.stores.recipes.every():
        kind = {"proposed": "recipe", "shared": "shared"}.get(saved.status, "")
        page = f"{router.prefix}/recipe/{saved.id}"
        if kind and clearance.sees_recipe(saved):
            yield Item(kind, saved.id, saved.name, saved.owner, saved.created_at, page)
        elif kind == "recipe":
            yield None


def _recipe(visit: Visit, number: int) -> SavedRecipe:
    found = visit.project.analyst.stores.recipes.get(number)
    if not Clearance(visit.project, visit.person).sees_recipe(found):
        raise HTTPException(403, _HIDDEN)
    return found


def _memory(visit: Visit, number: int) -> Memory:
    found = visit.project.analyst.memory.get(number)
    if not Clearance(visit.project, visit.person).sees_memory(found):
        raise HTTPException(403, _HIDDEN)
    return found


def _is_stale(visit: Visit, stage: str) -> bool:
    """Returns whether the form was made at another stage, when its buttons meant something else."""
    return visit.field("stage") not in ("", stage)


def _shares(memory: Memory) -> dict[str, str]:
    """The usual shares, and the memory's own if the command line gave it another."""
    return {str(memory.share): f"{memory.share}% of people"} | SHARES


def _chosen_share(visit: Visit, memory: Memory) -> str:
    return visit.field("share") or str(memory.share)


def _memory_page(visit: Visit, found: Memory, error: str = "", status: int = 200) -> Response:
    reviews, document = _reviews(visit), document_id(found.owner)
    excerpt = document and visit.project.analyst.documents.holding(document, found.lesson.quote)
    if excerpt:
        visit.project.audit.append(reading(visit.entry(), [excerpt], "review"))
    return visit.page(
        "knowledge/memory.html",
        status,
        error=error,
        memory=found,
        document=document,
        passage=excerpt and (citation(excerpt, "en"), excerpt.passage.text),
        stage=reviews.stage(found),
        obstacles=list(reviews.proposals.obstacles(found)),
        trial=reviews.last_trial(found.id),
        clearance=Clearance(visit.project, visit.person),
        shares=_shares(found),
        share=str(found.share) if status == 409 else _chosen_share(visit, found),
    )


def _reviews(visit: Visit) -> Reviews:
    return Reviews(visit.project, visit.entry("memory_change"))
