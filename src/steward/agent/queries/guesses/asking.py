"""Finds out whether doubtful rows are to count: from the thread, the evidence or the asker."""

from steward.agent.queries.guesses.naming import rows_left_out
from steward.agent.queries.guesses.rules import Rule
from steward.agent.queries.queries import Queries
from steward.agent.wording.wording import Reading, Wording
from steward.catalog.findings import Entries, entries_for

LEAVE_OUT, INCLUDE = "leave_out", "include"


def is_left_out(queries: Queries, rule: Rule) -> bool:
    """Returns what the person has chosen, or else what the rule's standing says. It may ask."""
    wording, rulings, readings = queries.wording, queries.rulings, _readings(queries.wording)
    key = _key(rule)
    # Whoever said "including deleted accounts" meant their invoices too.
    if rule.is_apart and rulings.earlier(f"rows:{rule.subject}", readings) == INCLUDE:
        return False
    if rule.standing != "unsure":
        chosen = rulings.earlier(key, readings)
        return chosen == LEAVE_OUT if chosen else rule.standing != "counted"
    rows, things = rows_left_out(wording, rule), wording.plural(wording.table(rule.home))
    text = wording.say("kept_ask_joined" if rule.route else "kept_ask", rows=rows, things=things)

    def entries(chosen: str) -> Entries:
        assert rule.finding
        if rule.is_apart:
            return {"tables": {rule.home: {"settled": {rule.name_in_home: chosen == LEAVE_OUT}}}}
        return entries_for(queries.access.catalog, rule.table, rule.finding, chosen == LEAVE_OUT)

    return rulings.ask(key, text, readings, entries) == LEAVE_OUT


def is_included(queries: Queries, rule: Rule) -> bool:
    """Whether the person has asked for the rule's rows."""
    return queries.rulings.earlier(_key(rule), _readings(queries.wording)) == INCLUDE


def take_choice(queries: Queries, rule: Rule, chosen: str) -> None:
    """Records what the question itself says of the rule's rows."""
    queries.rulings.choose(_key(rule), chosen, _readings(queries.wording))


def ask_to_count_all(wording: Wording, home: str) -> None:
    """Lets someone who cannot tell the doubtful rows apart take all of them, knowingly."""
    option = {wording.say("kept_count_all"): INCLUDE}
    text = wording.say("kept_ask_hidden", table=wording.table(home))
    wording.choices.pick(f"rows:{home}", text, option, confirm=True)
    wording.readings[home, ""] = Reading(home, "including", wording.say("kept_doubtful"))


def _key(rule: Rule) -> str:
    return f"rows:{rule.subject}:{rule.home}" if rule.is_apart else f"rows:{rule.subject}"


def _readings(wording: Wording) -> dict[str, str]:
    return {name: wording.say(f"kept_{name}") for name in (LEAVE_OUT, INCLUDE)}
