"""Which conditions may limit a table's rows: its default filter, its findings, and its parents'."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.agent.compile.blocks import conjuncts
from steward.agent.compile.row_dates import is_line
from steward.agent.compile.spelling import column, table_node
from steward.agent.language import word_list
from steward.agent.queries.carried_filters import can_apply
from steward.agent.scope.scope import Scope
from steward.catalog.entries import Finding
from steward.catalog.model import ColumnRef, Join, Table
from steward.catalog.routes import Route, via_of
from steward.catalog.words import name_words

# settled: the rows are left out. supported: the same, and the sentence says so. unsure: the asker
# chooses. counted: they stay in, and the sentence says so.
Standing = Literal["settled", "supported", "unsure", "counted"]


@dataclass(frozen=True)
class Rule:
    """A condition that the rows of `table` have to meet. It may name what the asker cannot see."""

    table: Table
    keep: exp.Expr  # each column has its table's name
    standing: Standing
    finding: Finding | None = None
    route: Route = ()  # to `table`, from the rows that are counted
    # It is a question of its own whether those rows go with their parent, as a payment may not.
    is_apart: bool = False

    @property
    def kind(self) -> str:
        return self.finding.kind if self.finding else ""

    @property
    def is_broken(self) -> bool:
        """Whether it stands for a default filter that no longer fits, which nobody can apply."""
        return self.table.has_broken_default

    @property
    def is_given_back(self) -> bool:
        """Whether all of its rows were refunded, returned or the like."""
        names = (self.finding.values or self.finding.columns[:1]) if self.finding else ()
        said = ["".join(name_words(name)) for name in names]
        words = word_list("given_back")
        return bool(said) and all(any(word in each for word in words) for each in said)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(node.name for node in self.keep.find_all(exp.Column, bfs=False)))

    @property
    def marks(self) -> list[str]:
        """The columns that say which rows these are. A question about one has its own say."""
        if self.finding and self.kind in ("versions", "span"):
            return list(self.finding.columns[1:])
        return self.columns

    @property
    def reference(self) -> ColumnRef:
        return ColumnRef(self.table.name, self.columns[0])

    @property
    def texts(self) -> list[str]:
        return [value.name for value in self.keep.find_all(exp.Literal) if value.is_string]

    @property
    def home(self) -> str:
        return self.route[0].many if self.route else self.table.name

    @property
    def subject(self) -> str:
        """What it tests. That stays the same when a finding becomes a default filter."""
        part = self.finding.part if self.finding else ""
        return ":".join(filter(None, (str(self.reference), part)))

    @property
    def name_in_home(self) -> str:
        """What the `settled` of the counted table calls it."""
        return f"{self.kind}:{self.subject}"

    def condition(self) -> exp.Expr:
        """Returns it as a fragment for the counted table. A row with no parent stays."""
        keep = self.keep.copy()
        if not self.route:
            return keep
        key = exp.column(self.route[-1].one_columns[0], self.table.name, quoted=True)
        test = exp.paren(exp.or_(key.is_(exp.null()), keep), copy=False)
        for node in test.find_all(exp.Column):
            node.set("db", exp.to_identifier(via_of(*self.route), quoted=True))
        return test


def rules_for(scope: Scope, home: str) -> list[Rule]:
    """Returns the table's own rules and those that reach it along joins, the surest first."""
    view = scope.view
    rules: list[Rule] = []
    for name in view.joined_to(home):
        table = scope.access.catalog.table(name)
        own = list(_own_rules(scope, table)) if table else []
        for route in view.ways(home, name) if own else ():
            rules += filter(None, (_carried(scope, rule, route) for rule in own))
    order = ("settled", "supported", "unsure", "counted")
    return sorted(rules, key=lambda rule: order.index(rule.standing))


def is_readable(scope: Scope, rule: Rule) -> bool:
    """Whether the asker can tell, for each row that they see, if it meets the rule."""
    if rule.is_broken:
        return False
    columns = (ColumnRef(rule.table.name, name) for name in rule.columns)
    is_clear = all(scope.view.column(*each) and scope.access.sees_clear(*each) for each in columns)
    if rule.keep.find(exp.Query):  # the last version of a thing may be a hidden row
        name = rule.table.name
        is_clear = is_clear and scope.access.sees_all_rows(name) and not scope.is_totals_only(name)
    return is_clear and (not rule.route or can_apply(scope, rule.route))


def _own_rules(scope: Scope, table: Table) -> Iterator[Rule]:
    if table.has_broken_default:
        yield Rule(table, exp.false(), "settled")
        return
    findings = [(each, keep) for each in table.findings if (keep := _keep(scope, table, each))]
    parts: dict[Finding | exp.Expr, list[exp.Expr]] = {}
    written = scope.definitions.tree(table.default_filter)
    for part in conjuncts(written) if table.default_filter else ():
        behind = (
            finding
            for finding, keep in findings
            if table.settled.get(finding.name) is not False and _terms(part) <= _terms(keep)
        )
        parts.setdefault(next(behind, part), []).append(part)
    for source, tests in parts.items():
        finding = source if isinstance(source, Finding) else None
        yield Rule(table, exp.and_(*tests), "settled", finding)
    # Whoever wrote a filter on the column has already said which of its rows count.
    decided = {read.column for read in table.filter_reads}
    decided.update(*(_names(source) for source in parts if isinstance(source, exp.Expr)))
    for finding, keep in findings:
        is_open = finding.name not in table.settled and finding not in parts
        if is_open and decided.isdisjoint(_names(keep)):
            yield Rule(table, keep, _standing(scope, table, finding), finding)
    for finding in table.findings:
        is_standing = table.settled.get(finding.name, True) and not table.mandatory_filter
        if finding.kind == "versions" and not finding.keep and is_standing:
            yield from _latest_rule(scope, table, finding)


def _standing(scope: Scope, table: Table, finding: Finding) -> Standing:
    """Where people have defined figures without such rows, a column's own figure has them all."""
    if finding.supported:
        return "supported"
    mark = ColumnRef(table.name, finding.columns[0])
    is_known = any(each.filter and mark in each.reads for each in scope.access.catalog.metrics())
    return "counted" if is_known else "unsure"


def _latest_rule(scope: Scope, table: Table, finding: Finding) -> Iterator[Rule]:
    """Yields the rule for versions that have only a stamp: each thing's last one counts."""
    if len(finding.columns) < 2 or not all(map(table.column, finding.columns)):
        return
    dialect, alias = scope.view.dialect, "stamped"

    def joined(*parts: exp.Expr) -> exp.Expr:
        # Not every engine compares two columns with a subquery's at once.
        thing, stamp = (exp.cast(part, "text") for part in parts)
        return exp.Concat(expressions=[thing, exp.convert("|"), stamp])

    thing, stamp = (column(name, alias, dialect) for name in finding.columns[:2])
    latest = exp.select(joined(thing, exp.Max(this=stamp))).group_by(thing.copy())
    own = joined(*(exp.column(name, table.name, quoted=True) for name in finding.columns[:2]))
    keep = own.isin(query=latest.from_(table_node(table, alias, dialect)))
    standing: Standing = "supported" if finding.supported else "unsure"
    yield Rule(table, keep, "settled" if finding.name in table.settled else standing, finding)


def _keep(scope: Scope, table: Table, finding: Finding) -> exp.Expr | None:
    """Returns the finding's condition, unless it has none or that no longer fits the table."""
    try:
        keep = scope.definitions.tree(finding.keep)
    except SqlglotError:
        return None
    keep = exp.paren(keep, copy=False)
    for node in list(keep.find_all(exp.Column)):
        if not (found := table.column(node.name)):
            return None
        node.replace(exp.column(found.name, table.name, quoted=True))
    return keep.unnest() if _names(keep) and not keep.find(exp.Query) else None


def _names(condition: exp.Expr) -> set[str]:
    return {node.name for node in condition.find_all(exp.Column)}


def _terms(condition: exp.Expr) -> set[str]:
    """Returns its columns and values, which tell two conditions on one status apart."""
    return {node.name for node in condition.find_all(exp.Column, exp.Literal)}


def _carried(scope: Scope, rule: Rule, route: Route) -> Rule | None:
    """Returns the rule as it holds for rows that join to its table, if it does."""
    if not route:
        return rule
    rule = replace(rule, route=route)
    if rule.kind == "versions" or any(join.backwards for join in route):
        return None
    if rule.kind == "test_rows" or all(_is_part(scope, join) for join in route):
        return rule
    if not rule.finding:
        # A broken filter may hold a steward's yes to a finding, which would have carried.
        may_carry = rule.is_broken and any(rule.table.settled.values())
        return rule if rule.table.filter_carries or may_carry else None
    home = scope.access.catalog.table(rule.home)
    ruling = home.settled.get(rule.name_in_home) if home else None
    if ruling is not None:
        return replace(rule, standing="settled", is_apart=True) if ruling else None
    # What a customer paid was paid, though their account has since been deleted. So it is asked.
    standing: Standing = "counted" if rule.standing == "counted" else "unsure"
    return replace(rule, standing=standing, is_apart=True)


def _is_part(scope: Scope, join: Join) -> bool:
    """Whether each row is a line of the one that it joins to, and of no other."""
    many, one = scope.view.outline(join.many), scope.view.outline(join.one)
    words, header = name_words(many.path[-1]), name_words(one.path[-1])
    if many.key == join.many_columns:
        return True
    if word_list("lines").isdisjoint(words):
        return False
    stems = {word.removesuffix("s") for word in words} - word_list("table_prefixes")
    is_named = any(word.removesuffix("s") in stems for word in header)
    is_keyed = many.key[: len(join.many_columns)] == join.many_columns
    return is_line(many, one, join.many_columns) or is_named or is_keyed
