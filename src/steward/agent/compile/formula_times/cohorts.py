"""Keeps retention about one cohort, where it is filtered or split by something that changes.

"Retention for the top plan" is of those who had that plan then, whichever they have now.
"""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.compilation import Compilation
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.scope.over_time import is_whole_snapshot
from steward.agent.scope.populations import counted_key, root_key
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, Population
from steward.catalog.model import Metric


def with_one_cohort(
    compilation: Compilation, intent: Intent, measure: Measure, rows: Mapping[str, Rows]
) -> dict[str, Rows]:
    """Returns each part's rows, with such filters on the earlier set and not on today's rows."""
    definitions, kept = compilation.definitions, dict(rows)
    parts = definitions.aggregates(measure)
    for part in parts if compilation.fetch and not compilation.is_suppressed else ():
        for name in part.among:
            cohort = Measure(metric=name)
            members = definitions.metric(cohort)
            offsets, key = members.timing.offsets, counted_key(definitions, cohort)
            is_retention = any(other.timing.offsets == offsets for other in parts)
            if key and offsets and is_retention and not part.timing.offsets:
                found = _Cohort(compilation, measure, part, members, key)
                kept[part.name] = found.rows(kept[part.name], intent.groups)
    return kept


class _Cohort:
    def __init__(
        self, compilation: Compilation, measure: Measure, part: Metric, members: Metric, key: Field
    ) -> None:
        self._compilation, self._measure = compilation, measure
        self._part, self._members, self._key = part, members, key

    def rows(self, rows: Rows, groups: tuple[Field, ...]) -> Rows:
        wording, definitions = self._compilation.wording, self._compilation.definitions
        moved = [f for f in rows.filters if not f.among and self._changes(rows, f.field)]
        splits = [group for group in groups if self._changes(rows, group)]
        if not (moved or splits):
            return rows
        name = wording.measure(self._measure)
        fields = wording.listed(map(wording.field, splits or [each.field for each in moved]))
        if not self._has_one_row_each():
            wording.caveats[self._measure] = wording.say("cohort_mixed", fields=fields)
            return rows
        if splits:
            raise AskBack(wording.say("cohort_split", name=name, fields=fields))
        wording.caveats[self._measure] = wording.say("cohort_fixed", fields=fields)
        cohort = Population(measure=Measure(metric=self._members.name, filters=tuple(moved)))
        is_member = Filter(field=root_key(definitions, self._key), test="among", among=cohort)
        return replace(
            rows,
            filters=(*(each for each in rows.filters if each not in moved), is_member),
            among=tuple(name for name in rows.among if name != self._members.name),
        )

    def _has_one_row_each(self) -> bool:
        """Whether an entity has a single value on each date. Of several, it may keep just one."""
        definitions, part, key = self._compilation.definitions, self._part, self._key
        if not (is_whole_snapshot(part) and key.table == part.table):
            return False
        entities = root_key(definitions, key).table
        own = set(definitions.table(key.table).key)
        is_one_way = len(definitions.view.ways(key.table, entities)) <= 1
        return is_one_way and own == {key.name, *_dates(definitions, part)}

    def _changes(self, rows: Rows, field: Field) -> bool:
        """Looks up whether any entity has several values of the field among the part's rows."""
        compilation, definitions = self._compilation, self._compilation.definitions
        if definitions.is_calendar(field):
            return False
        seen = definitions.seen_from(rows.table, field)
        reads = definitions.dimension(seen).reads
        entities = root_key(definitions, self._key).table
        fixed = {(rows.table, name) for name in (self._key.name, *_dates(definitions, self._part))}
        if all(read in fixed or read.table == entities != rows.table for read in reads):
            return False
        assert compilation.fetch
        aside = Compilation(compilation.wording, fetch=compilation.fetch)
        every = Rows(rows.table, None, None, (), (), None, as_of=rows.as_of)
        entity = self._key if self._key.table == rows.table else root_key(definitions, self._key)
        block = Block(aside, Intent(groups=(field,)), every, [Group("entity", entity)])
        values = exp.Count(this=exp.Distinct(expressions=[block.source.field(field, "identity")]))
        query = block.select(values.copy()).having(values > 1).limit(1)
        return bool(compilation.fetch(query.sql(compilation.dialect)))


def _dates(definitions: Definitions, part: Metric) -> list[str]:
    return [node.name for node in own_columns(definitions.tree(part.time))]
