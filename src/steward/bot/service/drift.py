"""The faults that stand in a project: listing them, testing new premises, accepting a change."""

from collections.abc import Iterator
from dataclasses import replace

from steward.agent.language import say
from steward.agent.wording.drift.causes import can_be_meant, cause_of, in_order, may_name
from steward.audit.entry import Entry
from steward.bot.service.project import Project
from steward.catalog.check import Finding, check
from steward.catalog.drift.model import REPEATS, Premise, Verdict
from steward.catalog.drift.premises import defined_tables
from steward.catalog.drift.store import DriftStore
from steward.catalog.drift.watch import TESTED_AT_FIRST_USE, Watch
from steward.catalog.model import Metric
from steward.catalog.snapshot import Snapshot
from steward.core.errors import ConfigError
from steward.policy.access import Access
from steward.policy.premise_runs import running_as
from steward.policy.request import Request, SystemSubject
from steward.policy.row_rule_uses import UsesUnderRules

MAX_METRICS_NAMED = 5
_OWN = Request(SystemSubject("catalog"))


def watch_of(project: Project) -> Watch:
    return Watch(DriftStore(project.state), project.catalogs.current())


def distinct_faults(watch: Watch) -> list[Verdict]:
    """Returns the faults, less those that only say again what another says of the same columns."""
    return in_order(watch.faults(), None)


def metrics_on(catalog: Snapshot, premise: Premise) -> list[Metric]:
    """Returns the metrics whose own definition rests on it. Others may, once they are split."""

    def rests(metric: Metric | None) -> bool:
        if metric is None:
            return False
        if any(rests(catalog.metric(name)) for name in (*metric.parts, *metric.needs)):
            return True
        written = " ".join(filter(None, (metric.sql, metric.filter, metric.time)))
        tables = {metric.table} | {name for name in premise.tables if f'"{name}".' in written}
        if premise.kind in REPEATS or premise.one:
            return tables.issuperset(premise.tables)
        is_read = f'"{premise.table}"."{premise.columns[0]}"' in written
        return is_read and (
            premise.kind != "value" or premise.texts[0].replace("'", "''") in written
        )

    return [metric for metric in catalog.metrics() if not metric.hidden and rests(metric)]


def fault_warnings(project: Project) -> list[str]:
    """Returns each fault in full, for the operator."""
    watch, warnings = watch_of(project), []
    for fault in distinct_faults(watch):
        names = [metric.name for metric in metrics_on(watch.catalog, fault.premise)]
        among = f", among them {', '.join(names[:MAX_METRICS_NAMED])}" if names else ""
        warnings.append(f"{cause_of(fault, None)} Figures that rest on it are refused{among}.")
    return warnings


def check_catalog(project: Project) -> list[Finding]:
    """Returns the findings on the catalog's files, after those on the data. It runs no query."""
    found = [Finding("broken", text) for text in fault_warnings(project)]
    found += (Finding("ambiguous", text) for text in unchecked_warnings(project))
    return found + check(project.catalogs, project.catalog_folder)


def unchecked_warnings(project: Project) -> Iterator[str]:
    for verdict in watch_of(project).faults("unchecked"):
        if (premise := verdict.premise).kind in ("key", "one"):
            yield (
                f"It is not known whether {', '.join(premise.home_columns)} is unique in "
                f"{premise.home}: the table is too large, or the warehouse refused the test."
            )


def check_new_premises(project: Project, request: Request) -> None:
    """Tests what people have defined since the last ingest, as its first use would."""
    watch = watch_of(project)
    names = defined_tables(watch.catalog)
    names |= {t.name for t in watch.catalog.tables() if any(join.curated for join in t.joins)}
    premises = (premise for name in sorted(names) for premise in watch.premises(name))
    due = (premise for premise in premises if premise.kind in TESTED_AT_FIRST_USE)
    watch.test_new(due, running_as(project.gateway, request))


def causes_for(project: Project, access: Access, entry: Metric | str) -> list[str]:
    """Returns the faults under a metric, or in a table, as this person may read them."""
    watch = watch_of(project)
    if isinstance(entry, Metric):
        found = (
            fault
            for fault in distinct_faults(watch)
            if entry.name in (each.name for each in metrics_on(watch.catalog, fault.premise))
        )
    else:
        named = (fault for fault in distinct_faults(watch) if may_name(fault.premise, access))
        found = (fault for fault in named if entry in fault.premise.tables)
    return list(dict.fromkeys(cause_of(fault, access) for fault in found))


def warnings_on(project: Project, access: Access, sql: str, *, may_query: bool) -> list[str]:
    """Returns a warning for each fault under a statement that ran outside a conversation."""
    watch = Watch(DriftStore(project.state), access.catalog)
    if not (may_query or watch.store.verdicts("broken")):
        return []
    uses = UsesUnderRules(sql, access)
    if may_query:
        watch.test_new(uses.premises(watch), running_as(project.gateway, _OWN))
    faults = in_order(filter(uses.rest_on, watch.faults()), access)
    causes = dict.fromkeys(cause_of(fault, access) for fault in faults)
    causes |= dict.fromkeys(say("drift_row_rule", "en", table=n) for n in uses.under_broken_rule)
    return [say("drift_warning", "en", cause=cause) for cause in causes]


def accept(project: Project, who: Entry, place: str, access: Access | None = None) -> None:
    """Takes the faults of a table, or of one `table.column`, to be meant.

    With an `access`, only those that the person can be told of.
    """
    if project.load_warnings():
        raise ConfigError(project.load_warnings()[0])
    watch = watch_of(project)
    found = [fault for fault in watch.faults() if place.lower() in _places(fault.premise)]
    found = [fault for fault in found if may_name(fault.premise, access)]
    if not found:
        raise ConfigError(f"Nothing has drifted in {place}. See `steward drift list`.")
    meant = [fault for fault in found if can_be_meant(fault.premise)]
    if not meant:
        raise ConfigError(f"That cannot be meant. {cause_of(found[0], access)}")
    for fault in meant:
        premise = fault.premise
        details = {"action": "accept_drift", "kind": premise.kind}
        reads = {premise.home: list(premise.home_columns)}
        change = replace(who, kind="catalog_change", reads=reads, details=details)
        project.audit.append(replace(change, catalog_version=watch.catalog.version))
        watch.accept(fault)


def _places(premise: Premise) -> list[str]:
    columns = (f"{premise.home}.{name}" for name in premise.home_columns)
    return [place.lower() for place in (premise.home, *columns)]
