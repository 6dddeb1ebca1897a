"""The confirmed questions and saved recipes that resemble a new question."""

from collections.abc import Sequence
from itertools import islice

from steward.agent.memory.lessons import Memory
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.saved.recipe.store import RecipeStore, SavedRecipe
from steward.agent.saved.recipe.visible import cite, may_see
from steward.catalog.search import Item
from steward.catalog.search.text import says

ALIKE = 0.5  # the share of the new question's words that a known one holds
MAX_ALIKE = 3


class Known:
    """`memories` are those that the asker may read."""

    def __init__(self, queries: Queries, text: str, memories: Sequence[Memory]) -> None:
        known = {str(m.id): m for m in reversed(memories) if m.lesson.kind == "example"}
        items = [Item(key, "", memory.lesson.phrase, "") for key, memory in known.items()]
        hits = queries.scope.search.rank(queries.protected(text), items) if items else []
        self.examples = [known[key] for key in dict.fromkeys([*(h.item.key for h in hits), *known])]
        self.alike = [known[hit.item.key] for hit in hits[:MAX_ALIKE] if hit.coverage >= ALIKE]
        self.tables = [table for memory in self.alike for table in memory.lesson.sources]


def recipes_like(parser: Parser, text: str, store: RecipeStore) -> list[SavedRecipe]:
    """Those that the asker may see. Each is cited."""
    queries = parser.queries
    held = store.for_person(queries.access.subject)
    items = [Item(str(at), "", each.name, each.spec.description) for at, each in enumerate(held)]
    hits = queries.scope.search.rank(queries.protected(text), items) if items else []
    alike = [held[int(h.item.key)] for h in hits if h.coverage >= ALIKE or says(text, h.item.title)]
    found = list(islice((recipe for recipe in alike if may_see(parser, recipe)), MAX_ALIKE))
    for recipe in found:
        cite(parser, recipe)
    return found
