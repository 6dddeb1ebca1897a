"""A model's logical tables as the warehouse's, and the ways between them."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.catalog.model import Table
from steward.catalog.routes import MAX_JOINS
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable, listed, spelling
from steward.knowledge_ingest.semantic.model import Dataset, Model, named

MAX_WAYS = 100  # that are followed from one table
MAX_NAME_PARTS = 4


@dataclass(frozen=True, eq=False)
class Link:
    """A relationship that is a join in the catalog."""

    name: str
    many: Dataset
    one: Dataset
    entry: Entry

    @property
    def role(self) -> str:
        return str(self.entry.get("as", ""))


Way = tuple[Link, ...]


class Graph:
    def __init__(self, into: Imported, model: Model) -> None:
        self._model = model
        self.links: list[Link] = []
        self.tables: dict[Dataset, Table] = {}
        for dataset in model.datasets:
            if table := dataset.place and into.find(dataset.place)[0]:
                self.tables[dataset] = table
        if missing := [d.name for d in model.datasets if d.place and d not in self.tables]:
            into.skipped.append(f"Skipped tables that are not here: {listed(missing)}.")
        if queries := [each.name for each in model.datasets if not each.place]:
            into.skipped.append(f"Skipped tables whose source is a query: {listed(queries)}.")
        self._uses = Counter(table.name for table in self.tables.values())

    def dataset(self, name: str) -> Dataset:
        if dataset := named(self.tables, name):
            return dataset
        raise Untranslatable(f"the table {name} is not here")

    def plays_role(self, dataset: Dataset) -> bool:
        """Whether it is one of several names for a table, and stands for the way to that."""
        table = self.tables[dataset]
        is_led_to = any(r.one.lower() == dataset.name.lower() for r in self._model.relationships)
        is_renamed = dataset.name.lower() != table.path[-1].lower()
        return self._uses[table.name] > 1 and is_led_to and is_renamed

    def name_roles(self) -> None:
        """Names each join that must be told from another. Call it once all links are there."""
        used = {name.lower() for metric in self._model.metrics for name in metric.using}
        ends = {link.one for link in self.links if link.name.lower() in used}
        ends |= {way[-1].one for end in set(ends) for way in self._ways_from(end)}
        for link in self.links:
            siblings = [other for other in self.links if other.many is link.many]
            is_twin = sum(other.one is link.one for other in siblings) > 1
            has_one_name = all(o.one is link.one for o in self.links if o.entry is link.entry)
            # Without roles Steward would take the shortest way, whichever a metric is to use.
            is_choice = any(self._is_choice(link, end) for end in ends)
            if self._uses[self.tables[link.one].name] > 1 and has_one_name and not is_twin:
                link.entry.setdefault("as", link.one.name.lower())
            elif is_twin or is_choice:
                link.entry.setdefault("as", link.name.lower())

    def ways(self, start: Dataset, end: Dataset, using: Collection[str] = ()) -> list[Way]:
        """Returns the chains of links from one to the other: those of `using`, if any has one."""
        if start is end:
            return [()]
        found = [way for way in self._ways_from(start) if way[-1].one is end]
        names = {name.lower() for name in using}
        return [way for way in found if any(link.name.lower() in names for link in way)] or found

    def ways_to_role(self, dataset: Dataset) -> list[Way]:
        """Returns the ways to it from the nearest tables that play no role themselves."""
        starts = (each for each in self.tables if not self.plays_role(each))
        ways = (way for start in starts for way in self.ways(start, dataset))
        return [way for way in ways if all(self.plays_role(link.one) for link in way)]

    def column(self, way: Sequence[Link], owner: Dataset, name: str) -> exp.Column:
        """Returns the column as a catalog file names it, with the roles on the way to it."""
        table, roles = self.tables[owner], [link for link in way if link.role]
        parts = [self.tables[roles[0].many].name, *(link.role for link in roles)] if roles else []
        if not (way and way[-1].role):
            parts.append(table.name)
        if len(parts) >= MAX_NAME_PARTS:
            raise Untranslatable(f"the way to {owner.name} has too many roles")
        return exp.column(spelling(table, name), *reversed(parts), quoted=True)

    def _is_choice(self, link: Link, end: Dataset) -> bool:
        firsts = {way[0] for way in self.ways(link.many, end) if way}
        return link in firsts and len(firsts) > 1

    def _ways_from(self, start: Dataset) -> list[Way]:
        found: list[Way] = []
        frontier: list[Way] = [()]
        for _ in range(MAX_JOINS):
            frontier = [
                (*way, link)
                for way in frontier
                for link in self.links
                if link.many is (way[-1].one if way else start)
                and link.one not in (start, *(passed.one for passed in way))
            ][:MAX_WAYS]
            found += frontier
        return found
