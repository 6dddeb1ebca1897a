"""Reads "report to" as a way, where "report" alone only asks for figures."""

from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Tokens
from steward.catalog.words import fold, name_key

CUES = Cues(__file__)


def read_reporting(tokens: Tokens, meanings: Meanings) -> None:
    """The words stay unknown if the catalog has no such join, so that they are not passed over."""
    for word in tokens.of_kind("word", "unknown"):
        link = tokens.after(word)
        if (fold(word.text),) not in CUES["reporting"] or fold(link.text) != "to":
            continue
        if tokens.before(word, "is", "with", "which", "relative").kind != "name":
            continue
        terms = meanings.view.terms(sorted(map(name_key, CUES["superior"])))
        word.terms = tuple(term for term in terms if term.kind == "column")
        word.kind, word.classes = "name" if meanings.ways(word) else "unknown", frozenset()
        word.end, word.text, word.is_apart = link.end, f"{word.text} {link.text}", True
        tokens.drop(link)
