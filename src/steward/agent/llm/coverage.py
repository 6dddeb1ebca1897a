"""Checks a model's reading against the words that the vocabulary is sure of."""

from steward.agent.llm.reading import Unsound
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Tokens
from steward.agent.tasks.intent import Intent
from steward.catalog.terms import Fit


def check_coverage(intent: Intent, tokens: Tokens, meanings: Meanings, is_follow_up: bool) -> None:
    """A reading may neither drop what the question says nor add what it does not."""
    values = {str(value) for condition in intent.filters for value in condition.values}
    numbers = {value for threshold in intent.thresholds for value in threshold.values}
    numbers |= {v for f in intent.filters for v in f.values if isinstance(v, int | float)}
    numbers |= {intent.ranking.limit} if intent.ranking and intent.ranking.limit else set()
    fields = [
        *intent.groups,
        *(f.field for f in intent.filters),
        *(m.of for m in intent.measures if m.of),
    ]
    for token in tokens:
        if token.kind == "value":
            is_kept = any(str(v) in values for value in token.values for v in value.values)
        elif token.kind == "number" and token.number:
            is_kept = (
                bool({token.number.value, token.number.value / 100} & numbers)
                or token.text in values
            )
        elif (
            token.kind == "name"
            and meanings.fit(token) is Fit.CURATED
            and not meanings.subjects(token)
        ):
            named = [field for _, field in meanings.fields(token)]
            is_kept = any(measure in intent.measures for measure in meanings.metrics(token)) or any(
                meanings.definitions.same(one, other) for one in named for other in fields
            )
        else:
            is_kept = True
        if not is_kept:
            raise Unsound("it leaves out part of the question")
    is_negated = any(condition.negated for condition in intent.filters)
    if tokens.words("not", "not_after") and not is_negated:
        raise Unsound("it leaves out a negation")
    if tokens.of_kind("unknown") or is_follow_up:
        return
    if (is_negated and not tokens.words("not", "not_after")) or (
        intent.period and not tokens.of_kind("date")
    ):
        raise Unsound("it adds what the question does not say")
