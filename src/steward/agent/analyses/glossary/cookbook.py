"""A domain's entry: its background, tables, metrics, recipes and experts."""

from collections.abc import Iterator

from steward.agent.analyses.glossary.topic import key_of
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.recipe.visible import cite, visible_recipes
from steward.agent.intent import Measure


def cookbook_lines(inquiry: Inquiry, key: str) -> Iterator[str]:
    """With no key, each one's name and background."""
    work = inquiry.work
    written = {book.name: book for book in work.access.catalog.cookbooks}
    for book in work.caveats.disclosure.cookbooks():
        names = (book.name, *book.synonyms, *book.tables, *book.metrics)
        if key and key not in map(key_of, names):
            continue
        for table in book.tables:
            work.naming.cite(table)
        metrics = [work.naming.measure(Measure(metric=name)) for name in book.metrics]
        yield work.say("glossary_line", name=book.name, text=book.background.strip()).strip()
        if not key:
            continue
        wanted = set(map(key_of, written[book.name].recipes))
        held = visible_recipes(inquiry.parser, inquiry.stores.recipes) if wanted else []
        recipes = [each for each in held if each.status == "shared" and key_of(each.name) in wanted]
        for recipe in recipes:
            cite(inquiry.parser, recipe)
        for part, items in (
            ("tables", book.tables),
            ("metrics", metrics),
            ("recipes", [recipe.name for recipe in recipes]),
            ("experts", book.experts),
        ):
            if items:
                yield work.say(f"cookbook_{part}", names=work.naming.listed(items))
