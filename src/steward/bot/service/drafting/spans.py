"""Which rows count, on past dates too, of things that last from a start until an end."""

from sqlglot import exp

from steward.agent.queries.guesses.rules import Rule
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import status_of
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import is_one_of

_MOST = 0.5


def ever_ran(thing: Thing) -> list[exp.Expr]:
    """Returns the settled conditions, less those on rows that ran until they were cancelled."""
    assert thing.span
    endings = [rule for rule in thing.settled_rules if _is_ending(thing, rule, thing.span[1])]
    versions = thing.versions_over(map(sql.column, thing.span))
    status = status_of(thing)
    never_were = status.without("never_was") if status and endings else []
    return [*thing.kept(beyond={rule.subject for rule in (*endings, *versions)}), *never_were]


def _is_ending(thing: Thing, rule: Rule, end: str) -> bool:
    """Whether the rows that it leaves out have ended, and were not called off beforehand."""
    if rule.kind != "void_rows" or rule.is_apart:
        return False
    if rule.route or end in rule.columns:
        return True
    status = status_of(thing)
    if status and any(is_one_of(label, "ran_out") for label in status.labels.values()):
        return False  # the table has another word for an ending
    return thing.share(thing.happened(end), exp.not_(sql.shortened(rule.keep, thing.name))) > _MOST


def active_or_over(thing: Thing, is_marked: exp.Expr, where: list[exp.Expr]) -> exp.Expr | None:
    """Returns the condition that leaves out paused or lapsed rows, and keeps those that ended.

    It is None if the end's form cannot be compared with the day of the question.
    """
    assert thing.span
    end = thing.span[1]
    today = thing.day_in(end, thing.ground.queries.scope.today())
    is_unmarked = exp.case().when(is_marked, "1").else_("0").eq(0)
    ends_later = exp.and_(thing.happened(end), is_unmarked, sql.column(end) > today)
    if not thing.share(ends_later, *sql.on_table(where, "")):
        return exp.or_(is_marked, thing.happened(end))
    column = thing.whole.column(end)
    if not column or column.stored_as or column.kind == "text":
        return None
    return exp.or_(is_marked, sql.column(end) <= exp.CurrentDate())
