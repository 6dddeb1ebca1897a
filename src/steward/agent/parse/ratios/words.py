"""Reads "a / b" as the catalog's ratio of the two, and other ways to say "change"."""

from itertools import pairwise

from sqlglot import exp

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Token, Tokens
from steward.catalog.terms import Fit, Term
from steward.catalog.words import fold, identifier_key

CUES = Cues(__file__)


def read_ratios(tokens: Tokens, text: str, meanings: Meanings) -> None:
    """Makes one name of two metrics with a division between them, if a formula is just that."""
    names = [t for t in tokens.of_kind("name") if meanings.fit(t) <= Fit.WHOLE]
    measures = [token for token in names if meanings.metrics(token)]
    for top, bottom in pairwise(measures):
        if top not in tokens or not _says(text[top.end : bottom.start], "divided"):
            continue
        if terms := _ratios(top, bottom, meanings):
            tokens.drop(*tokens[tokens.index(top) + 1 : tokens.index(bottom) + 1])
            top.terms, top.end, top.text = terms, bottom.end, text[top.start : bottom.end]


def _ratios(top: Token, bottom: Token, meanings: Meanings) -> tuple[Term, ...]:
    pairs = [[a.metric, b.metric] for a in meanings.metrics(top) for b in meanings.metrics(bottom)]
    terms = []
    for metric in meanings.view.metrics() if len(pairs) == 1 else ():
        tree = meanings.definitions.tree(metric.formula).unnest()
        if not isinstance(tree, exp.Div) or metric.hidden or metric.filter:
            continue
        sides = (tree.left.unnest(), tree.right.unnest())
        if [side.name for side in sides if isinstance(side, exp.Column)] in pairs:
            terms.append(Term(identifier_key(metric.name), "metric", "", metric.name, Fit.CURATED))
    return tuple(terms)


def read_growth(tokens: Tokens, meanings: Meanings) -> None:
    """Reads "growth rate", and the verb of "how much did takings grow"."""
    for word in tokens.words("change"):
        rate = tokens.after(word)
        if _says(rate.text, "rate") and meanings.fit(rate) > Fit.WHOLE:
            word.classes |= {"rate"}
            tokens.drop(rate)
    openings = [word for word in tokens.of_kind("word") if _says(word.text, "how_much")]
    if not (openings and tokens.after(openings[0]).has("auxiliary", "perfect")):
        return
    for verb in tokens.of_kind("unknown", "word"):
        if _says(verb.text, "moves") and tokens.before(verb).kind in ("name", "value"):
            verb.kind, verb.classes = "word", frozenset({"change"})
            if tokens[0].has("by") and tokens.after(tokens[0]) is openings[0]:
                tokens.drop(tokens[0])


def _says(text: str, cue: str) -> bool:
    return tuple(ATOM.findall(fold(text))) in CUES[cue]
