"""Between the options of `steward audit` and the log, and from the log to the terminal."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

import typer

from steward.audit.entry import Entry
from steward.audit.period import parse_period
from steward.audit.report import Report
from steward.audit.rows import Record
from steward.audit.search import Filter
from steward.bot.cli.common import operator
from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError

SUMMARY_WIDTH = 70


def by_operator(kind: str, **facts: Any) -> Entry:
    account = operator()
    return Entry(kind, f"operator:{account}", surface="cli", operator=account, **facts)


def previous_keys(project: Project) -> list[bytes]:
    return [key.get_secret_value().encode() for key in project.settings.audit.previous_keys]


def filter_of(
    project: Project, user: str | None, since: str | None, until: str | None, **fields: Any
) -> Filter:
    # An unset shell variable must not widen a filter, least of all an erasure's.
    for name, value in {"user": user, **fields}.items():
        if isinstance(value, str) and not value.strip():
            raise ConfigError(f"--{name.removesuffix('_id')} is empty. Give it a value.")
    start, end = parse_period(since, until)
    given = {name: value for name, value in fields.items() if value is not None}
    return Filter(subject=user, alias=_known_as(project, user), since=start, before=end, **given)


def _known_as(project: Project, user: str | None) -> str | None:
    """Records name a person by their id in the policy, and the operator may have an alias."""
    with suppress(StewardError):  # there may be no policy yet
        if user and (person := project.policies.identify(user)) and person != user:
            return person
    return None


@contextmanager
def new_file(path: Path, encoding: str) -> Iterator[TextIO]:
    """Readable by its owner only, and removed again unless it is written whole."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise ConfigError(f"Cannot create {path}: {error.strerror}. Choose another.") from error
    try:
        with os.fdopen(descriptor, "w", encoding=encoding, newline="") as file:
            yield file
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError):
            raise StewardError(f"Cannot write {path}: {error.strerror}.") from error
        raise


def counted(count: int) -> str:
    return f"{count:,} record{'' if count == 1 else 's'}"


def show_records(records: Sequence[Record], limit: int | None) -> None:
    if not records:
        typer.echo("No records match.")
        return
    lines = [("Id", "Time (UTC)", "Kind", "Who", "Result", "What"), *map(_line, records)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        typer.echo("  ".join(map(str.ljust, line, widths)).rstrip())
    if len(records) == limit:
        typer.echo(f"These are the newest {limit}. Use --limit for more, --json for all.", err=True)


def show_report(report: Report) -> None:
    if report.intact:
        erased = f", {report.erased:,} with their text erased" if report.erased else ""
        typer.echo(f"The audit log is intact: {counted(report.records)}{erased}.")
    else:
        typer.echo("The audit log does not verify.")
    for problem in report.problems:
        typer.echo(problem.message)
    if unshown := report.problem_count - len(report.problems):
        typer.echo(f"And {unshown:,} more.")
    if report.removed_through:
        typer.echo(f"Retention removed records 1 to {report.removed_through}.")
    for line in report.confirmed:
        typer.echo(line)


def _line(record: Record) -> tuple[str, ...]:
    what = record.question or record.proposed_sql or record.reason or record.delivered_to
    if record.erased_by:
        what = f"(erased by record {record.erased_by})"
    elif not what and record.refers_to:
        rows = "" if record.row_count is None else f", row count {record.row_count:,}"
        what = f"of record {record.refers_to}{rows}"
    when = f"{record.recorded_at:%Y-%m-%d %H:%M:%S}"
    cells = (record.id, when, record.kind, record.subject, record.decision or record.outcome, what)
    return tuple(_plain(str(cell)) for cell in cells)


def _plain(text: str) -> str:
    """One short line that a terminal will not act on."""
    line = " ".join(text.split())
    line = line if len(line) <= SUMMARY_WIDTH else f"{line[: SUMMARY_WIDTH - 1]}…"
    return "".join(character if character.isprintable() else "\ufffd" for character in line)
