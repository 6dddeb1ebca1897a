"""Turns the sets that a question names into filters, and gives each its period."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.parse.draft import Draft, NamedSet
from steward.agent.parse.fields import FieldPicker
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.offers import Unplaced
from steward.agent.parse.periods import PeriodReader
from steward.agent.parse.populations.described import with_described_set
from steward.agent.parse.tokens import Token
from steward.agent.scope.populations import counted_key, is_dated, is_table_key, key_from, root_key
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Measure, Population, Threshold
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.periods import Period
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key, value_key


class SetFilters:
    def __init__(
        self,
        wording: Wording,
        meanings: Meanings,
        draft: Draft,
        periods: PeriodReader,
        threshold_of: Callable[[Token], Threshold],
    ) -> None:
        self._wording, self._meanings, self._draft = wording, meanings, draft
        self._periods, self._threshold_of = periods, threshold_of
        self._definitions = wording.definitions

    def filters(
        self,
        picker: FieldPicker,
        tables: Sequence[str],
        measures: Sequence[Measure],
        bound: Mapping[Token, Measure | Field],
    ) -> Iterator[Filter]:
        """`tables` hold the question's rows, and `bound` has what its other names mean."""
        conditions = [each for each in self._draft.sets if each.token.role == "condition"]
        for named in conditions:
            # "New and lapsed members" are those who are either, which no filter says.
            link = self._draft.tokens.before(named.token)
            if link.has("and", "or") and link.text != "," and not named.token.negated:
                raise NotUnderstood(self._wording.say("no_alternatives"))
        for named in self._draft.sets:
            noun = named.token
            period = self._periods.window(named.window) if named.window else None
            if named.is_unclear or (noun.negated and named.tested[1:]):
                raise NotUnderstood(self._wording.say("own_conditions"))
            if noun.negated and sum(each.token is noun for each in self._draft.sets) > 1:
                raise NotUnderstood(self._wording.say("excluded_what"))
            for tested in named.tested:
                limit = self._threshold_of(tested)
                if limit.unit:  # it could not be put into the measure's own
                    raise NotUnderstood(self._wording.say("not_comparable", text=tested.text))
                among = Population(**limit.model_dump(exclude={"unit"}), period=period)
                entity = self._entity(noun, picker)
                yield Filter(field=entity, test="among", among=among, negated=noun.negated)
            if named.metrics and (measure := self._counting(named, bound)):
                if not period and self._is_implied(measure, measures):
                    if noun.negated:  # nothing would be left
                        raise Unplaced(self._wording, [noun])
                    continue
                own = self._definitions.tables(measure)
                if named.is_noun and not period and list(tables) != own:
                    period = Period()  # "takings from bookings in May" dates only the takings
                entity = self._key(named, measure, tables)
                among = Population(measure=measure, period=period)
                if named.is_of_table and noun.role == "group":  # those who have left count too
                    rows = Measure(rows_of=own[0])
                    among = Population(measure=rows, test="gt", values=(0,), period=Period())
                yield Filter(field=entity, test="among", among=among, negated=noun.negated)

    def _counting(self, named: NamedSet, bound: Mapping[Token, Measure | Field]) -> Measure | None:
        """Returns the metric that names the set, unless the question measures just that."""
        noun, wording = named.token, self._wording
        measured = [each for each in bound.values() if isinstance(each, Measure)]
        if noun.role != "condition":
            if isinstance(bound.get(noun), Measure) and bound[noun] in named.metrics:
                return None
            is_other = noun.role not in ("qualifier", "measure") or noun in self._draft.cleared
            is_part = self._meanings.fit(noun) > Fit.WHOLE
            if is_part and noun not in self._draft.tokens and self._only_describes(named):
                raise Unplaced(wording, [noun])  # "lapsed towns" are not just members' towns
            if noun.role == "date" or (is_other and is_part):
                return None
            if noun in self._draft.cleared or (measured and set(measured) <= set(named.metrics)):
                return None
            if isinstance(bound.get(noun), Measure) and self._meanings.fit(noun) > Fit.WHOLE:
                return None
            if named.follows_negation:  # the negation went to a word beside it
                raise NotUnderstood(wording.say("excluded_what"))
        options = {wording.measure(measure): measure for measure in named.metrics}
        key, text = f"measure:{value_key(noun.text)}", wording.say("which", text=noun.text)
        return wording.choices.pick(key, text, options)

    def _only_describes(self, named: NamedSet) -> bool:
        """Whether the token is the "lapsed" of a metric whose name ends in the things' own."""
        measure = named.metrics[0]
        key = counted_key(self._definitions, measure)
        root = key and root_key(self._definitions, key)
        things = identifier_key(f"{root.table} {root.name}").split() if root else []
        is_noun = identifier_key(named.token.text) in things
        return not is_noun and identifier_key(measure.metric).split()[-1] in things

    def _is_implied(self, counting: Measure, measures: Sequence[Measure]) -> bool:
        """Whether every row that is measured is one of the rows that make the set."""
        definitions = self._definitions
        counted, compilation = definitions.metric(counting), Compilation(self._wording)
        parts = [part for measure in measures for part in definitions.aggregates(measure)]
        if not parts or counted.among or (counted.sql or "").upper() != "COUNT(*)":
            return False

        def tests(metric: Metric) -> set[exp.Expr]:
            return set(conjuncts(definitions.tree(metric.filter))) if metric.filter else set()

        return all(
            counted.timing.is_plain
            and part.timing.is_plain
            and tests(counted)
            and tests(counted) <= tests(part)
            and own_time(compilation, part) == own_time(compilation, counted)
            for part in parts
        )

    def _key(self, named: NamedSet, measure: Measure, tables: Sequence[str]) -> Field:
        """Returns the key of the things that the metric counts, as the question's rows reach it."""
        definitions = self._definitions
        counted = counted_key(definitions, measure)
        if counted is None:
            raise NotUnderstood(self._wording.say("set_unkeyed", text=named.token.text))
        root = root_key(definitions, counted)
        keys = {key_from(definitions, table, root) or root for table in tables}
        return keys.pop() if len(keys) == 1 else root

    def _entity(self, noun: Token, picker: FieldPicker) -> Field:
        field = picker.named(noun, self._meanings.groups(noun))
        column = self._definitions.dimension(field).column
        if column and self._definitions.table(column.table).label == column.column:
            # A dimension may stand for the things' names, which two of them can share.
            field = Field(table=column.table, name=column.column, via=field.via, entity=True)
        key = self._definitions.table(field.table).key if field.entity else ()
        if field.entity and len(key) != 1:
            raise Unplaced(self._wording, [noun])
        return Field(table=field.table, name=key[0], via=field.via) if key else field


def with_set_periods(wording: Wording, draft: Draft, query: Query) -> Query:
    """Gives the period to the sets alone where the question's rows are the things themselves.

    "Lapsed members in May" lapsed then, whenever they joined.
    """
    definitions = wording.definitions
    query = _as_values(wording, draft, with_described_set(wording, draft, query))
    sets = [
        condition
        for condition in query.filters
        if condition.among and is_dated(definitions, condition.among.measure, condition.field)
        if _is_of_the_things(wording, query, condition)
    ]
    if query.dated_by:  # "lapsed members who joined in May"
        return _with_period(query, [each for each in sets if _follows(each)], Period())
    # In a follow-up, a new period takes the place of the one that the sets were given.
    moved = [each for each in sets if _follows(each) or (draft.is_follow_up and not draft.sets)]
    if not (moved and (query.period or query.grain)):
        return query
    if query.grain or query.compare or query.absent_in:
        raise NotUnderstood(wording.say("set_by_period"))
    return _with_period(query, moved, query.period).model_copy(update={"period": None})


def _as_values(wording: Wording, draft: Draft, query: Query) -> Query:
    """Things that have no table of their own are listed by their keys."""
    definitions = wording.definitions
    subjects = (n for n in draft.sets if n.metrics and n.token.role == "qualifier")
    for named in subjects if query.rows_of and not query.groups else ():
        key = counted_key(definitions, named.metrics[0])
        root = key and root_key(definitions, key)
        is_only_noun = len(draft.names("qualifier")) == 1
        if root and is_only_noun and not is_table_key(definitions, root) and not query.ranking:
            return query.model_copy(update={"rows_of": "", "groups": (root,)})
    return query


def _is_of_the_things(wording: Wording, query: Query, condition: Filter) -> bool:
    """Whether the query's rows are the set's entities, with a date that is not the set's."""
    definitions, compilation = wording.definitions, Compilation(wording)
    assert condition.among
    root = root_key(definitions, condition.field)
    if not (query.measures or query.rows_of):
        return True
    measures = query.measures or (Measure(rows_of=query.rows_of),)
    parts = [part for measure in measures for part in definitions.aggregates(measure)]
    if not is_table_key(definitions, root) or any(p.time or p.table != root.table for p in parts):
        return False
    theirs = {own_time(compilation, p) for p in definitions.aggregates(condition.among.measure)}
    is_same_date = theirs == {own_time(compilation, parts[0])}
    # "Members excluding new members in May" are not just those who joined in May.
    return not is_same_date or (condition.negated and not condition.among.test)


def _follows(condition: Filter) -> bool:
    return condition.among is not None and condition.among.period is None


def _with_period(query: Query, sets: Sequence[Filter], period: PeriodSpec | None) -> Query:
    def dated(condition: Filter) -> Filter:
        if not (condition.among and condition in sets):
            return condition
        among = condition.among.model_copy(update={"period": period})
        return condition.model_copy(update={"among": among})

    return query.model_copy(update={"filters": tuple(map(dated, query.filters))})
