"""Asks which figure an everyday word means, such as "revenue" where there are orders and bills."""

from collections.abc import Iterator

from steward.bot.service.drafting.money import amounts
from steward.bot.service.drafting.things import Ground
from steward.bot.service.drafting.vocabulary import vocabulary
from steward.catalog.model import Metric
from steward.catalog.terms import Fit, whole_keys
from steward.catalog.words import identifier_key


def open_words(ground: Ground) -> Iterator[tuple[list[str], list[Metric]]]:
    """Yields each word that no metric has, with its other forms, and the metrics it may mean."""
    things = [thing for thing in ground.things.values() if thing.has_figures]
    proposed = [proposal for thing in things for proposal in amounts(thing)]
    for word, everyday in vocabulary().everyday.items():
        is_settled = any(f"means:{word}" in thing.whole.settled for thing in things)
        if is_settled or not _is_free(ground, word):
            continue
        metrics = [
            metric
            for proposal in proposed
            if proposal.means == word
            for metric in ground.view.metrics()
            if metric.table == proposal.table
            if not whole_keys(metric).isdisjoint(map(identifier_key, proposal.words))
        ]
        if metrics:
            unique = list({metric.name: metric for metric in metrics}.values())
            yield [name for name in everyday.names if _is_free(ground, name)], unique


def _is_free(ground: Ground, word: str) -> bool:
    terms = ground.catalog.terms([identifier_key(word)])
    return not any(t.kind in ("metric", "dimension") and t.fit <= Fit.WHOLE for t in terms)
