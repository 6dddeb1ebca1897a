"""Supplies what a funnel task leaves out: its steps, who goes through them, and the window."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from sqlglot import exp

from steward.agent.analyses.entity_events.dates import date_columns, has_happened
from steward.agent.analyses.entity_events.entities import (
    Entity,
    all_entities,
    entities_called,
    is_word_for_people,
    pick_entity,
    tables_of,
)
from steward.agent.analyses.entity_events.steps import (
    Step,
    activity_of,
    event_called,
    step_name,
    step_table,
)
from steward.agent.analyses.entity_events.stream import Stream
from steward.agent.analyses.funnel.task import MAX_STEPS, Funnel, Window
from steward.agent.compile.clock import Clock
from steward.agent.compile.source import Source
from steward.agent.parse.fields import narrowed
from steward.agent.parse.validation import InvalidTask
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Statement, StatementRunner, own_sql
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Filter, Measure, Scalar
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.words import spoken

_PLAIN_COLUMN = re.compile("type|name|kind|类型|名称")
_STEP_COLUMN = re.compile(r"\b(?:event|step|stage|action|activity|page|screen)s?\b|事件|步骤|行为")


class Guess(NamedTuple):
    """Where steps may be found: a table's dates, or the values of one of its columns."""

    table: str
    column: Field | None = None
    size: int = MAX_STEPS  # how many steps, so that the likelier is offered first


def guesses_of(scope: Scope, only: str = "") -> Iterator[Guess]:
    """Yields them for one table, or else for every table that is searched."""
    for table in [scope.definitions.table(only)] if only else tables_of(scope):
        if (size := len(_step_dates(scope, table.name))) > 1:
            yield Guess(table.name, size=size)
        for column in table.columns if table.time else ():
            field = Field(table=table.name, name=column.name)
            if column.kind == "text" and column.role == "dimension" and holds_steps(scope, field):
                yield Guess(table.name, field)


def holds_steps(scope: Scope, field: Field) -> bool:
    """Judges by the column's name, or by its table's if it is called something like "type"."""
    name, table = spoken(field.name), spoken(scope.definitions.home(field))
    return bool(_STEP_COLUMN.search(table if _PLAIN_COLUMN.fullmatch(name) else name))


def value_step(scope: Scope, field: Field, values: Sequence[Scalar]) -> Step:
    condition = Filter(field=field, values=tuple(values))
    return Step(rows=Measure(rows_of=scope.definitions.home(field), filters=(condition,)))


def arrows(wording: Wording, steps: Sequence[Step]) -> str:
    return " → ".join(step_name(wording, step, steps) for step in steps)


def table_called(wording: Wording, name: str) -> str:
    if table := wording.view.table(name):
        return table.name
    raise InvalidTask(wording.say("invalid_table", name=name))


class Defaults:
    def __init__(self, task: Funnel, wording: Wording) -> None:
        self._task, self._wording, self._scope = task, wording, wording.scope
        self._table = task.table and table_called(wording, task.table)
        self._given = tuple(
            Step(event=event_called(wording, step.event).name) if step.event else step
            for step in task.steps
        )
        self._entities = all_entities(wording)
        self._owners = [entity for entity in self._entities if entity.funnel]
        self._named = entities_called(wording, task.entity, self._entities)
        # "Users" may be loose talk for whatever the catalog's funnel counts.
        is_loose = is_word_for_people(task.entity) and not any(
            entity.is_called(task.entity) for entity in self._entities
        )
        if self._named and is_loose:
            self._named = list(dict.fromkeys([*self._owners, *self._named]))

    def first_table(self) -> str:
        """Returns the table of the first step, with no query."""
        source = self._source()
        return source.table if isinstance(source, Guess) else step_table(self._wording, source[0])

    def steps(self, queries: Queries, runner: StatementRunner) -> tuple[Step, ...]:
        wording, source = self._wording, self._source()
        if self._task.fill and len(self._given) != 2:
            raise InvalidTask(wording.say("funnel_fill_needs_two"))
        if isinstance(source, Guess):
            if source.column:
                return self._values_in_order(queries, runner, source.column)
            wording.note("funnel_guessed", table=wording.table(source.table))
            return self._dates_in_order(runner, source.table)
        if self._table and any(step_table(wording, step) != self._table for step in source):
            raise InvalidTask(wording.say("funnel_other_table", table=wording.table(self._table)))
        self._confirm_log(source)
        steps = self._filled(runner, *source) if self._task.fill else source
        if len(steps) > MAX_STEPS:
            raise AskBack(wording.say("funnel_too_long", limit=MAX_STEPS))
        return steps

    def entity(self, steps: Sequence[Step]) -> Entity | None:
        """Returns who goes through the steps, or None if they are the dates of one row."""
        tables = [step_table(self._wording, step) for step in steps]
        able = [e for e in self._entities if all(e.key_from(self._scope, t) for t in tables)]
        owners = [entity for entity in able if is_declared(entity, steps)]
        follows_rows = self._named is None or self._names_rows_of(tables[0])
        if follows_rows and not owners and self._is_one_row(steps):
            return None
        named = (owners or None) if self._named is None else self._named
        return pick_entity(self._wording, named, able)

    def window(self, entity: Entity | None, steps: Sequence[Step]) -> Window | None:
        if self._task.window:
            return None if self._task.window == "none" else self._task.window
        if not (entity and entity.window and is_declared(entity, steps)):
            return None
        size, unit = entity.window.split()
        return Window.model_validate({"size": size, "unit": unit.removesuffix("s")})

    def _source(self) -> tuple[Step, ...] | Guess:
        wording = self._wording
        if len(self._given) > 1:
            return self._given
        question = wording.say("funnel_which")
        if declared := self._declared():
            options = {arrows(wording, steps): steps for steps in declared}
            return wording.choices.pick("funnel:which", question, options)
        guesses = sorted(guesses_of(self._scope, self._table), key=lambda guess: -guess.size)
        if self._given or not guesses:
            raise NotUnderstood(wording.say("funnel_no_steps"))
        guesses = narrowed(guesses, lambda guess: self._names_rows_of(guess.table))
        return wording.choices.pick("funnel:which", question, {self._label(g): g for g in guesses})

    def _declared(self) -> list[tuple[Step, ...]]:
        """Returns the catalog's funnels that fit what the task does say."""
        owners = narrowed(self._owners, lambda entity: entity in (self._named or ()))
        funnels = [tuple(Step(event=name) for name in owner.funnel) for owner in owners]
        return [
            steps
            for steps in funnels
            if set(self._given) <= set(steps)
            and all(self._table in ("", step_table(self._wording, step)) for step in steps)
        ]

    def _label(self, guess: Guess) -> str:
        wording = self._wording
        table = wording.table(guess.table)
        if guess.column:
            return wording.say("funnel_in_column", table=table, name=wording.field(guess.column))
        return wording.say("funnel_in_dates", table=table)

    def _filled(self, runner: StatementRunner, first: Step, last: Step) -> tuple[Step, ...]:
        """Returns the two steps with any that usually lie between them."""
        orders = [tuple(Step(event=name) for name in owner.funnel) for owner in self._owners]
        table = step_table(self._wording, first)
        is_dated = first.date and self._is_one_row([first, last])
        if is_dated and len(_step_dates(self._scope, table)) > 1:
            orders.append(self._dates_in_order(runner, table))
        for order in orders:
            # A task may give a date as the dimension that stands for its column.
            times = [step.event or self._time(step) for step in order]
            start, end = (step.event or self._time(step) for step in (first, last))
            if start in times and end in times[times.index(start) + 1 :]:
                return order[times.index(start) : times.index(end) + 1]
        return (first, last)

    def _dates_in_order(self, runner: StatementRunner, table: str) -> tuple[Step, ...]:
        """Returns the table's dates, each after those that are earlier than it in most rows."""
        steps = [Step(date=field) for field in _step_dates(self._scope, table)[:MAX_STEPS]]
        statement = Statement(self._wording)
        source = Source(statement.compilation, table)
        times = [Clock(source, self._time(step), None).time() for step in steps]
        pairs = list(permutations(range(len(steps)), 2))
        counts = (
            exp.Count(this=exp.case().when(times[a] < times[b], exp.convert(1))) for a, b in pairs
        )
        [row] = runner.run(statement, source.select(*counts)).rows
        earlier = dict(zip(pairs, row, strict=True))

        def place(step: int) -> int:
            return sum(earlier[a, b] > earlier[b, a] for a, b in pairs if b == step)

        return tuple(steps[step] for step in sorted(range(len(steps)), key=place))

    def _values_in_order(
        self, queries: Queries, runner: StatementRunner, field: Field
    ) -> tuple[Step, ...]:
        """Returns a step for each value, those that most reach first, once the person agrees."""
        wording, statement = self._wording, Statement(self._wording)
        able = [entity for entity in self._entities if entity.key_from(self._scope, field.table)]
        entity = pick_entity(wording, self._named, able)
        log, _ = activity_of(queries, entity, Step(rows=Measure(rows_of=field.table)), Query())
        stream = Stream(statement.compilation, log.rows, entity, None)
        value = stream.source.field(field)
        reached = exp.Count(this=exp.Distinct(expressions=[stream.entity()]))
        select = stream.select({"step": value, "reached": reached}).group_by(value.copy())
        select = select.where(exp.not_(value.is_(exp.null()))).order_by(own_sql("2").desc(), "1")
        values = [row[0] for row in runner.run(statement, select.limit(MAX_STEPS + 1)).rows]
        name = wording.field(field)
        if not 1 < len(values) <= MAX_STEPS:
            listed = wording.listed(values)
            raise AskBack(wording.say("funnel_name_values", name=name, values=listed))
        steps = tuple(value_step(self._scope, field, [value]) for value in values)
        question = wording.say("funnel_confirm_order", name=name)
        options = {arrows(wording, steps): steps}
        return wording.choices.pick("funnel:order", question, options, confirm=True)

    def _confirm_log(self, steps: Sequence[Step]) -> None:
        """Asks before using a status, which says where a row is now and not where it has been."""
        wording = self._wording
        tested = [each.field for step in steps if step.rows for each in step.rows.filters]
        conditions = {each for step in steps if step.rows for each in step.rows.filters}
        for field in dict.fromkeys(tested):
            tells_steps_apart = sum(each.field == field for each in conditions) > 1
            if tells_steps_apart and not holds_steps(self._scope, field):
                question = wording.say("funnel_confirm_column", name=wording.field(field))
                options = {wording.say("funnel_yes_steps"): True}
                key = f"steps:{field.table}.{field.name}"
                wording.choices.pick(key, question, options, confirm=True)

    def _is_one_row(self, steps: Sequence[Step]) -> bool:
        if any(step.rows for step in steps):
            return False
        tables = {step_table(self._wording, step) for step in steps}
        return len(tables) == 1 and len(set(map(self._time, steps))) == len(steps)

    def _time(self, step: Step) -> str:
        """Returns the SQL of an event's or a column's date."""
        if step.event:
            return event_called(self._wording, step.event).time
        return self._scope.definitions.dimension(step.date).sql if step.date else ""

    def _names_rows_of(self, table: str) -> bool:
        key = (table, *self._scope.definitions.table(table).key)
        return any(key in entity.keys for entity in self._named or ())


def is_declared(entity: Entity, steps: Sequence[Step]) -> bool:
    """Whether every step is in the entity's funnel in the catalog."""
    return all(step.event in entity.funnel for step in steps)


def _step_dates(scope: Scope, table: str) -> list[Field]:
    columns = date_columns(scope.definitions.table(table))
    return [Field(table=table, name=c.name) for c in columns if has_happened(c.name) and not c.pii]
