"""Reads "expected to close" as the name of a date."""

from steward.agent.language import word_list
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.settle import dates_named
from steward.agent.parse.tokens import Tokens
from steward.catalog.words import name_words, value_key


def read_expected_dates(tokens: Tokens, meanings: Meanings) -> None:
    """The verb must name a date that lies ahead: `closed_at` says nothing of what is expected."""
    ahead = word_list("ahead")
    for token in tokens.of_kind("name", "unknown"):
        link = tokens.after(token)
        verb = tokens.after(link)
        if value_key(token.text) not in ahead or value_key(link.text) != "to" or verb.date:
            continue
        named = dates_named(value_key(verb.text), meanings) if verb.text else ()
        terms = [term for term in named if ahead.intersection(name_words(term.name))]
        own = [term for term in terms if value_key(token.text) in name_words(term.name)]
        if terms:
            token.kind, token.role, token.terms = "name", "date", tuple(own or terms)
            token.end, token.text = verb.end, f"{token.text} {link.text} {verb.text}"
            tokens.drop(link, verb)
