"""Leaves deleted, test, voided and outdated rows out of figures that are built from columns."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from steward.agent.compile.joins.links import links_to
from steward.agent.compile.listing import listed_table
from steward.agent.compile.roster import measures_met_by_zero, roster_table
from steward.agent.queries.guesses.asking import ask_to_count_all, is_left_out
from steward.agent.queries.guesses.ended import ended_rule
from steward.agent.queries.guesses.naming import tell
from steward.agent.queries.guesses.probes import changes_rows, has_rows, with_known_values
from steward.agent.queries.guesses.rules import Rule, is_readable, rules_for
from steward.agent.queries.guesses.subjects import is_about
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import Definitions, own_columns
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Kept, Measure
from steward.agent.tasks.task import parts_of, with_parts
from steward.catalog.model import ColumnRef


def with_kept_rows(
    queries: Queries, intent: Intent, *, as_table: bool, keeps_void: bool = False
) -> Intent:
    """Returns the intent with the rows that each figure from columns counts. Metrics stay.

    Unless it is shown `as_table`, it may be run for other dates than its own. With `keeps_void`,
    canceled rows are part of what is asked about.
    """
    definitions, decision = queries.definitions, _Decision(queries, intent, as_table, keeps_void)

    def limited(measure: Measure) -> Measure:
        if measure.metric:
            return measure
        kept = decision.kept(definitions.tables(measure)[0], measure)
        return measure.model_copy(update={"kept": kept})

    others = [decision.kept(table) for table in dict.fromkeys(_other_tables(definitions, intent))]
    if any(not measure.metric for measure in parts_of(intent, Measure)):
        intent = with_parts(intent, Measure, limited)
    return intent.model_copy(update={"kept": tuple(filter(None, others))})


def _other_tables(definitions: Definitions, intent: Intent) -> Iterator[str]:
    """Yields the tables whose rows it lists, takes its groups from, or passes through."""
    if not intent.measures:
        yield listed_table(definitions, intent)
    elif not any(measure.metric for measure in intent.measures):
        if measures_met_by_zero(definitions, intent):
            yield from filter(None, [roster_table(definitions, intent)])
        fields = [*intent.groups, *(each.field for each in parts_of(intent, Filter))]
        for table in {table for each in intent.measures for table in definitions.tables(each)}:
            yield from (link.bridge for f in fields for link in links_to(definitions, table, f))


class _Decision:
    def __init__(self, queries: Queries, intent: Intent, as_table: bool, keeps_void: bool) -> None:
        self._queries, self._wording, self._intent = queries, queries.wording, intent
        self._as_table, self._keeps_void = as_table, keeps_void

    def kept(self, home: str, measure: Measure | None = None) -> Kept | None:
        """Returns the condition on a table's rows, and has the answer tell of it."""
        conditions: list[exp.Expr] = []
        for rule in self._rules(home, measure):
            if applied := self._applied(rule, measure, conditions):
                conditions.append(applied.condition())
        if not conditions:
            return None
        tree = exp.and_(*conditions)
        reads = dict.fromkeys(ColumnRef(node.table, node.name) for node in own_columns(tree))
        return Kept(home, tree.sql(self._queries.view.dialect), tuple(reads))

    def _rules(self, home: str, measure: Measure | None) -> list[Rule]:
        intent, scope = self._intent, self._queries.scope
        is_own = measure in intent.measures or home == intent.rows_of
        is_timed = intent.period or intent.grain or (measure and measure.over_time)
        ended = ended_rule(scope, home, measure) if is_own and not is_timed else None
        is_count = measure.function in (None, "count") if measure else home == intent.rows_of
        rules = [self._with_standing(rule, is_count) for rule in rules_for(scope, home)]
        return [*rules, *filter(None, [ended])]

    def _with_standing(self, rule: Rule, is_count: bool) -> Rule:
        """A row that was refunded did happen, so only its amount is in doubt."""
        stays = self._keeps_void or (is_count and rule.is_given_back)
        if stays and rule.kind == "void_rows" and rule.standing == "unsure":
            return replace(rule, standing="counted")
        return rule

    def _applied(self, rule: Rule, measure: Measure | None, earlier: list[exp.Expr]) -> Rule | None:
        """Returns the rule as it is to be applied, if it is."""
        queries, wording = self._queries, self._wording
        if not is_readable(queries.scope, rule):
            self._do_without(rule)
            return None
        if is_about(queries.definitions, self._intent, measure, rule):
            return None
        if rule.kind == "versions":
            self._check_not_dated_by_version(rule)
        asked = self._intent if measure is None or measure in self._intent.measures else Intent()
        # A settled rule needs no look, unless its SQL could show a value of hidden rows.
        is_plain = rule.standing == "settled" and queries.access.sees_all_rows(rule.table.name)
        in_period = self._as_table and (measure is not None or rule.home == asked.rows_of)
        own = (*asked.filters, *(measure.filters if measure else ()))
        read = asked.model_copy(update={"filters": own})
        if not (is_plain or changes_rows(queries, rule, read, earlier, in_period=in_period)):
            return None
        rule = with_known_values(queries, rule)
        leaves_out = is_left_out(queries, rule)
        if leaves_out and self._names_only_such_rows(rule, asked):
            leaves_out = False
        tell(wording, rule, leaves_out=leaves_out)
        return rule if leaves_out else None

    def _do_without(self, rule: Rule) -> None:
        """Someone who cannot apply the rule gets no other figure, and is not told what it tests."""
        wording = self._wording
        if rule.standing == "unsure":
            ask_to_count_all(wording, rule.home)
        elif rule.standing != "counted":
            key = "mandatory_broken" if rule.is_broken else "kept_hidden"
            raise Declined("kept_rows", wording.say(key, table=wording.table(rule.home)))

    def _check_not_dated_by_version(self, rule: Rule) -> None:
        """A thing's current version may begin long after the thing did."""
        intent, wording, time = self._intent, self._wording, rule.table.time
        is_dated = (intent.period or intent.grain) and not intent.dated_by
        counted = [self._queries.definitions.tables(each)[0] for each in intent.measures]
        is_counted = rule.table.name in (*counted, intent.rows_of)
        if is_dated and is_counted and time and time in rule.marks:
            table, date = wording.table(rule.home), Field(table=rule.home, name=time)
            raise AskBack(wording.say("kept_version_date", table=table, date=wording.field(date)))

    def _names_only_such_rows(self, rule: Rule, asked: Intent) -> bool:
        """Whether it asks for one thing by its number or name, and the rule would hide that."""
        table, definitions = rule.table, self._queries.definitions
        own = {ColumnRef(table.name, name) for name in (*table.key[:1], table.label) if name}
        naming = tuple(
            each
            for each in asked.filters
            if each.test in ("in", "eq") and not each.negated
            if definitions.dimension(each.field).column in own
        )
        if not naming or rule.kind == "versions":
            return False
        return not has_rows(self._queries, table.name, Intent(filters=naming), [rule.keep], False)
