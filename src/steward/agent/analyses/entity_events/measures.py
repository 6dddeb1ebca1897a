"""The measure that a question says to go by, as in "tiers based on profit"."""

from steward.agent.analyses.entity_events.reading import Reading
from steward.agent.parse.meanings import best
from steward.agent.parse.tokens import Token
from steward.agent.tasks.intent import Measure
from steward.catalog.words import value_key


def measure_tokens(reading: Reading) -> list[Token]:
    tokens = reading.parser.tokens(reading.phrase.rest, search=False)
    return [token for token in tokens if reading.parser.meanings.can_measure(token)]


def take_measure(reading: Reading, token: Token) -> Measure:
    queries, meanings = reading.queries, reading.parser.meanings
    wording = queries.wording
    measures = [token.taught] if token.taught else meanings.metrics(token)
    measures = measures or [Measure(function="sum", of=f) for f in best(meanings.quantities(token))]
    options = {wording.measure(measure, in_full=True): measure for measure in measures}
    reading.phrase.take_lead("based_on", token.start)
    reading.phrase.blank(token.start, token.end)
    key, text = f"journey:{value_key(token.text)}", wording.say("which", text=token.text)
    return wording.choices.pick(key, text, options)
