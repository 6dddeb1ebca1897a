"""Tells whether a question is about what a rule tests, and so says for itself which rows count."""

from sqlglot import exp

from steward.agent.language import word_list
from steward.agent.queries.guesses.rules import Rule
from steward.agent.scope.definitions import Definitions
from steward.agent.scope.lifetimes import standing_findings
from steward.agent.tasks.intent import Filter, Intent, Measure
from steward.catalog.model import ColumnRef
from steward.catalog.words import name_words, value_key


def is_about(definitions: Definitions, intent: Intent, measure: Measure | None, rule: Rule) -> bool:
    conditions = (*intent.filters, *(measure.filters if measure else ()))
    fields = [each.field for each in conditions if _may_want_them(each, rule)]
    fields += [intent.dated_by] if intent.dated_by else []
    fields += () if intent.rows_of else intent.groups  # a list only shows its columns
    if measure:
        fields += measure.waived
        fields += [measure.of] if measure.of and measure.function in ("count", "min", "max") else []
    reads = {read for field in fields for read in definitions.dimension(field).reads}
    if measure and measure.rows_of:  # those active at a time are chosen by their dates
        reads.update(definitions.metric(measure.model_copy(update={"kept": None})).reads)
    # A status may be only a number here, with its name in another table.
    lookups = {name.rpartition(".")[0] for name in rule.finding.reads} if rule.finding else set()
    telling = {ColumnRef(rule.table.name, name) for name in _telling_columns(rule)}
    return any(read in telling or read.table in lookups for read in reads)


def _may_want_them(condition: Filter, rule: Rule) -> bool:
    """Neither "not shipped" nor "the share that is paid" asks for the voided ones."""
    if condition.test != "in" or not all(isinstance(each, str) for each in condition.values):
        return True
    if rule.kind == "void_rows" and rule.finding and rule.finding.values:
        is_named = _keys(rule.finding.values) & _keys(condition.values)
        return bool(is_named) and not condition.negated
    return not (condition.negated and not rule.kind)


def _telling_columns(rule: Rule) -> set[str]:
    table, names = rule.table, set(rule.marks)
    if rule.kind == "span":
        states = word_list("states")
        return names | {c.name for c in table.columns if states.intersection(name_words(c.name))}
    if rule.kind == "test_rows":  # an account's name or address is no mark by itself
        patterns = rule.keep.find_all(exp.Like, exp.ILike, exp.RegexpLike)
        names -= {node.name for pattern in patterns for node in pattern.find_all(exp.Column)}
        return names - {c.name for c in table.columns if c.pii or c.name == table.label}
    # Only the canceled rows have a date of cancellation.
    statuses = _keys(tuple(rule.texts))
    dates = standing_findings(table, "dated_by")
    return names | {each.columns[0] for each in dates if statuses & _keys(each.values)}


def _keys(values: tuple[object, ...]) -> set[str]:
    return {value_key(str(value)) for value in values}
