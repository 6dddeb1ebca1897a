"""Reads "yield %" as the catalog's percentage of that name, and never unasked as a share."""

from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.offers import doubt
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit, Term
from steward.catalog.words import name_key, name_words, value_key

CUES = Cues(__file__)
_FIGURES = ("metric", "column")


def read_percents(tokens: Tokens, meanings: Meanings) -> None:
    """Makes one name of a figure's name and the percent sign, if the catalog has that figure."""
    for name, sign in _signed(tokens, meanings):
        if terms := _percentages(name, meanings):
            name.terms, name.end, name.text = terms, sign.end, f"{name.text} {sign.text}"
            tokens.drop(sign)


def confirm_shares(tokens: Tokens, meanings: Meanings, wording: Wording) -> None:
    """Asks about a percent sign that is left, since the words do not say of what."""
    for name, sign in _signed(tokens, meanings):
        text = wording.say("percent_of_what", text=f"{name.text} {sign.text}")
        options = {wording.say("percent_of_total", name=name.text): True}
        with doubt():
            wording.choices.pick(f"percent:{value_key(name.text)}", text, options, confirm=True)


def _signed(tokens: Tokens, meanings: Meanings) -> list[tuple[Token, Token]]:
    """Returns each figure that a percent sign follows. In "% change" the sign is the change's."""
    pairs = ((tokens.before(sign), sign) for sign in tokens.words("share"))
    return [
        (name, sign)
        for name, sign in pairs
        if (sign.text.lower(),) in CUES["percent"] and not tokens.after(sign).has("change", "share")
        if meanings.can_measure(name) or (name.kind == "name" and not _splits(tokens, name))
    ]


def _splits(tokens: Tokens, name: Token) -> bool:
    return tokens.before(name, "article").has("by", "each")


def _percentages(name: Token, meanings: Meanings) -> tuple[Term, ...]:
    view, own = meanings.view, [measure.metric for measure in meanings.metrics(name)]

    def is_percent(term: Term) -> bool:
        metric = view.metric(term.name) if term.kind == "metric" else None
        return bool(metric and metric.format == "percent")

    def ending_in(cue: str, stems: list[str]) -> list[Term]:
        keys = {name_key([*name_words(stem), *ending]) for stem in stems for ending in CUES[cue]}
        return [t for t in view.terms(keys) if t.fit <= Fit.WHOLE and t.kind in _FIGURES]

    # A rate that is no percentage, such as a price per hour, is another figure.
    found = (
        ending_in("percent_names", [name.text])
        or [term for term in name.terms if term.fit <= Fit.WHOLE and is_percent(term)]
        or list(filter(is_percent, ending_in("rate", [name.text])))
        or ending_in("percent_names", own)
        or list(filter(is_percent, ending_in("rate", own)))
    )
    closest = best((term.fit, term) for term in found)
    return tuple({(term.kind, term.owner, term.name): term for term in closest}.values())
