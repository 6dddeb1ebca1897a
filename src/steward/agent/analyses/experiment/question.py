"""Reads which test, variants and outcomes a question names, and asks for what it leaves out."""

import re
from collections.abc import Sequence

from steward.agent.analyses.experiment.design import Design, find_unit
from steward.agent.analyses.experiment.variants import experiment_for, take_experiment, variant_for
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.outcomes.outcome import Outcome, measure_of, measures_named, outcome_of
from steward.agent.analyses.series import phrases
from steward.agent.analyses.series.extent import UNITS
from steward.agent.parse.offers import unknown_phrases
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack
from steward.agent.tasks.intent import Field, Intent, Measure, Period
from steward.catalog.model import Experiment

MOST_OUTCOMES = 8
_JOINING = "by each between versus compare and or which as change top".split()
_OVER_TIME = ("trend", "running", *UNITS, *(f"per_{unit}" for unit in UNITS))
_TESTS = ("gt", "gte", "lt", "lte", "eq", "between")


def read_design(
    inquiry: Inquiry, is_explicit: bool, edits: Sequence[str] = (), chosen: str = ""
) -> Design | None:
    """None if the question does not say that it is about a test, and names none.

    `edits` are later messages, such as "only web", about the test called `chosen`.
    """
    queries, words = inquiry.queries, phrases.words_of("experiment")
    text, test = take_experiment(inquiry, _with_numbered_names(inquiry))
    test = test or next((each for each in queries.view.experiments() if each.name == chosen), None)
    text, control = _take_control(inquiry, text, is_explicit)
    text = phrases.without(inquiry, text, words["spare"])
    tokens = inquiry.parser.tokens(text, search=is_explicit)
    found = variant_for(inquiry, tokens, test, is_explicit)
    if found is None:
        return None
    variant, table, arms, taken = found
    test = test or experiment_for(queries.wording, variant)
    if not is_explicit:
        tokens = inquiry.parser.tokens(text)
        taken = [token for token in tokens if any(token.start == other.start for other in taken)]
    if tokens.of_kind("unknown"):
        raise _unknown(inquiry, tokens, _usual_outcomes(inquiry, test, table, variant))
    named = _named_outcomes(inquiry, tokens, table, taken)
    intent = _conditions(inquiry, text, tokens, table, taken, Intent())
    for edit in edits:
        tokens, taken = inquiry.parser.tokens(edit), []
        named = _named_outcomes(inquiry, tokens, table, taken) or named
        intent = _conditions(inquiry, edit, tokens, table, taken, intent)
    if test and not intent.period and (test.start or test.end):
        intent = intent.model_copy(update={"period": Period(start=test.start, end=test.end)})
    measures = named or _usual_outcomes(inquiry, test, table, variant)
    condition = test.filter if test else None
    unit = Field(table=test.unit.table, name=test.unit.column) if test and test.unit else None
    return Design(
        table,
        variant,
        _outcomes(inquiry, measures, intent, table, are_named=bool(named)),
        intent,
        unit or find_unit(queries, table, variant, condition),
        condition,
        control or (test.control if test else None),
        arms,
        test.split if test else {},
        test.name if test else "",
    )


def _unknown(inquiry: Inquiry, tokens: Tokens, measures: list[Measure]) -> AskBack:
    queries, unknown = inquiry.queries, unknown_phrases(inquiry.text, tokens)
    wording = queries.wording
    words = wording.listed(wording.say("quoted", text=phrase.text) for phrase in unknown)
    rest = phrases.blanked(inquiry.text, *((phrase.start, phrase.end) for phrase in unknown))
    questions = {wording.say("leave_out", words=words): rest}
    if not any(measures_named(inquiry, token) for token in tokens):
        names = (outcome_of(wording, measure).name for measure in measures[: MAX_OPTIONS - 1])
        start, end = unknown[0].start, unknown[0].end
        questions = {name: f"{rest[:start]} {name} {rest[end:]}" for name in names} | questions
    return AskBack(wording.say("unknown_words", words=words), questions=questions)


def _with_numbered_names(inquiry: Inquiry) -> str:
    def turned(match: re.Match[str]) -> str:
        name = f"{match['name']} {match['a'] or match['b'] or match['c']}"
        is_name = [t.kind for t in inquiry.parser.tokens(name, search=False)] == ["name"]
        return name.ljust(len(match[0])) if is_name else match[0]

    pattern = phrases.words_of("experiment")["day_first"]
    return re.sub(pattern, turned, inquiry.text, flags=re.IGNORECASE)


def _take_control(inquiry: Inquiry, text: str, search: bool) -> tuple[str, str | None]:
    words = phrases.words_of("experiment")
    for token in inquiry.parser.tokens(text, search=search).of_kind("value"):
        before, after, against = (
            re.search(words[f"control_{key}"], part, re.IGNORECASE)
            for key, part in (
                ("before", text[: token.start]),
                ("after", text[token.end :]),
                ("against", text[: token.start]),
            )
        )
        spans = [match.span() for match in (before, against) if match]
        spans += [(token.end, token.end + after.end())] if after else []
        if spans:
            return phrases.blanked(text, *spans), str(token.values[0].values[0])
    return text, None


def _named_outcomes(
    inquiry: Inquiry, tokens: Tokens, table: str, taken: list[Token]
) -> list[Measure]:
    """A name that is tested or set as a condition is left for the parser."""
    meanings, definitions = inquiry.parser.meanings, inquiry.queries.definitions
    found: list[Measure] = []
    for token in [token for token in tokens.of_kind("name") if token not in taken]:
        before, after = tokens.before(token, "article"), tokens.after(token, "is")
        is_tested = (
            after.has(*_TESTS) and tokens.after(after) not in taken
        ) or after.kind == "number"
        if is_tested or before.has("with", "only", "not", "by", "each"):
            continue
        measures = measures_named(inquiry, token, before.has("avg"))
        measures = [m for m in measures if definitions.tables(m) == [table]] or measures
        if not measures and meanings.names_table(token):
            others = [name for name in meanings.tables(token) if name != table]
            measures = [Measure(rows_of=name) for name in others]
            taken.append(token)
        taken += (
            [token, *([before] if before.has("avg", "sum", "count") else [])] if measures else []
        )
        found += measures
    return list(dict.fromkeys(found))


def _conditions(
    inquiry: Inquiry, text: str, tokens: Tokens, table: str, taken: list[Token], before: Intent
) -> Intent:
    """The filters and the period in what is left, where every word must count."""
    near = [
        side
        for token in taken
        for side in (tokens.before(token, "article", "prep"), tokens.after(token))
    ]
    joining = [token for token in near if token.has(*_JOINING, "prep", "is", "with")]
    joining += tokens.words("compare", "which")
    left = [token for token in tokens if token not in taken]
    if other := next((t for t in left if t.has("median", "min", "max", "distinct")), None):
        name = inquiry.queries.wording.say("quoted", text=other.text)
        raise AskBack(inquiry.queries.wording.say("experiment_not_a_mean", name=name))
    if any(token.has(*_OVER_TIME) for token in left):
        raise AskBack(inquiry.queries.wording.say("experiment_one_segment"))
    if not any(token.kind != "word" or token.has("not", "missing") for token in left):
        return before
    rest = phrases.blanked(text, *((token.start, token.end) for token in [*taken, *joining]))
    counted = Measure(rows_of=table)
    intent = inquiry.parser.intent(rest, before.model_copy(update={"measures": (counted,)}))
    kept = {name: getattr(intent, name) for name in ("filters", "period", "dated_by", "zone")}
    if intent != Intent(measures=(counted,), **kept):
        raise AskBack(inquiry.queries.wording.say("experiment_one_segment"))
    inquiry.queries.protect_values(intent.filters)
    return Intent(**kept)


def _usual_outcomes(
    inquiry: Inquiry, test: Experiment | None, table: str, variant: Field
) -> list[Measure]:
    """The test's metrics; else those of its table; else that table's own figures."""
    queries = inquiry.queries
    if test and test.metrics:
        return [Measure(metric=name) for name in test.metrics]
    metrics = (Measure(metric=metric.name) for metric in queries.view.metrics())
    own = [measure for measure in metrics if table in queries.definitions.tables(measure)]
    found = queries.definitions.table(table)
    columns = (
        measure_of(queries.scope, Field(table=table, name=column.name))
        for column in found.columns
        if queries.access.sees_clear(table, column.name)
        if queries.definitions.dimension(variant).column != (table, column.name)
    )
    queries.wording.note("experiment_all_outcomes")
    return own or [measure for measure in columns if measure]


def _outcomes(
    inquiry: Inquiry, measures: list[Measure], intent: Intent, table: str, *, are_named: bool
) -> tuple[Outcome, ...]:
    queries, outcomes = inquiry.queries, []
    wording = queries.wording
    definitions = queries.definitions
    # A filter that cannot choose among the units has to apply to every outcome's rows.
    filters = tuple(f for f in intent.filters if not definitions.reaches(table, f.field))
    for measure in measures:
        prepared = inquiry.prepared(Intent(measures=(measure,), filters=filters))
        outcome = outcome_of(wording, prepared.measures[0])
        if outcome.fraction and not outcome.measure.waived:
            outcomes.append(outcome)
        elif are_named:
            raise AskBack(wording.say("experiment_not_a_mean", name=outcome.name))
        else:
            wording.note("experiment_not_a_mean", name=outcome.name)
    if not outcomes:
        raise AskBack(wording.say("experiment_which_outcome"))
    if outcomes[MOST_OUTCOMES:]:
        wording.note("experiment_many_outcomes", limit=MOST_OUTCOMES)
    return tuple(outcomes[:MOST_OUTCOMES])
