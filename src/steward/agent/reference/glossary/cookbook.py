"""A domain's entry: its background, tables, metrics, recipes and experts."""

from collections.abc import Iterator

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.recipe.visible import cite, visible_recipes
from steward.agent.tasks.intent import Measure
from steward.catalog.words import identifier_key


def cookbook_lines(inquiry: Inquiry, key: str) -> Iterator[str]:
    """With no key, each one's name and background."""
    queries = inquiry.queries
    wording = queries.wording
    written = {book.name: book for book in queries.access.catalog.cookbooks}
    for book in queries.catalog_rules.disclosure.cookbooks():
        names = (book.name, *book.synonyms, *book.tables, *book.metrics)
        if key and key not in map(identifier_key, names):
            continue
        for table in book.tables:
            wording.cite(table)
        metrics = [wording.measure(Measure(metric=name)) for name in book.metrics]
        yield wording.say("glossary_line", name=book.name, text=book.background.strip()).strip()
        if not key:
            continue
        wanted = set(map(identifier_key, written[book.name].recipes))
        held = visible_recipes(inquiry.parser, inquiry.stores.recipes) if wanted else []
        recipes = [
            each for each in held if each.status == "shared" and identifier_key(each.name) in wanted
        ]
        for recipe in recipes:
            cite(inquiry.parser, recipe)
        for part, items in (
            ("tables", book.tables),
            ("metrics", metrics),
            ("recipes", [recipe.name for recipe in recipes]),
            ("experts", book.experts),
        ):
            if items:
                yield wording.say(f"cookbook_{part}", names=wording.listed(items))
