"""Which tables and columns the words of a question name."""

from collections.abc import Collection, Iterator

from steward.agent.llm.briefing.facts import Fact, line
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.tokens import Token, Tokens

NAMES = "Tables and columns that the question's words match"
MAX_MATCHES = 2  # a word with more says nothing that the list of tables does not


def names_in(tokens: Tokens, meanings: Meanings, listed: Collection[str]) -> Iterator[Fact]:
    """Only those of the listed tables. A metric has its own entry."""
    names = [token for token in tokens.of_kind("name") if not meanings.metrics(token)]
    spoken_of = {t for name in names if meanings.names_table(name) for t in meanings.tables(name)}
    matches = {name.text: _matches(name, meanings, listed, spoken_of) for name in names}
    for text, found in matches.items():
        if 0 < len(found) <= MAX_MATCHES:
            yield Fact(NAMES, f"name:{found[0]}", line(f"{text!r}:", " or ".join(found)))


def _matches(
    name: Token, meanings: Meanings, listed: Collection[str], spoken_of: Collection[str]
) -> list[str]:
    if meanings.names_table(name):
        return [table for table in meanings.tables(name) if table in listed]
    terms = [term for term in name.terms if term.kind == "column" and term.owner in listed]
    return best(
        (term.fit, f"{term.owner}.{term.name}")
        for term in [term for term in terms if term.owner in spoken_of] or terms
    )
