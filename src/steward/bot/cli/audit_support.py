"""Between the options of `steward audit` and the log, and from the log to the terminal."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from steward.audit.entry import Entry
from steward.audit.report import Report
from steward.audit.rows import Record
from steward.audit.trials import who
from steward.bot.cli.common import by_person
from steward.bot.service.project import Project
from steward.core.errors import ConfigError, StewardError
from steward.policy.file import Duty
from steward.policy.request import Refused

SUMMARY_WIDTH = 70


def by_reviewer(project: Project, person: str) -> Entry:
    subject = project.policies.resolve(lambda resolver: resolver.person(person))
    if subject is None or Duty.REVIEWER not in subject.duties:
        raise Refused("duty", f"{person} does not have the reviewer duty in the policy.")
    return by_person(subject.id, "sign_off")


@contextmanager
def new_file(path: Path, encoding: str | None) -> Iterator[Any]:
    """Readable by its owner only, and removed unless written whole. With no encoding, binary."""
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    except OSError as error:
        raise ConfigError(f"Cannot create {path}: {error.strerror}. Choose another.") from error
    try:
        mode, newline = ("w", "") if encoding else ("w+b", None)
        with os.fdopen(descriptor, mode, encoding=encoding, newline=newline) as file:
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


def show_review(summary: dict[str, Any]) -> None:
    counts = ", ".join(f"{count:,} {kind}" for kind, count in summary["records"].items())
    sections = {
        "Grants that no holder used": [
            "{role}, grant {grant}: {tables} (held by {holders})".format(**grant)
            for grant in summary["unused_grants"]
        ],
        "Held a grant and used none": summary["idle"],
        "Signed off by": [_sign_off(each) for each in summary["sign_offs"]],
    }
    typer.echo(
        f"{summary['quarter']} through {summary['through'][:10]}, under policy version "
        f"{summary['policy_version']}. Records: {counts}."
    )
    for caveat in summary["caveats"]:
        typer.echo(caveat)
    for title, lines in sections.items():
        typer.echo("\n  ".join([f"{title}:", *map(_plain, lines or ["none"])]))


def _sign_off(signed: dict[str, Any]) -> str:
    parts = [f"{signed['by']} on {signed['at'][:10]}"]
    if signed["chain"] == "broken":
        parts.append("on a broken chain")
    if not signed["still_matches"]:
        parts.append("changed since")
    return ", ".join(parts)


def _line(record: Record) -> tuple[str, ...]:
    what = record.question or record.proposed_sql or record.reason or record.delivered_to
    if record.erased_by:
        what = f"(erased by record {record.erased_by})"
    elif not what and record.refers_to:
        rows = "" if record.row_count is None else f", row count {record.row_count:,}"
        what = f"of record {record.refers_to}{rows}"
    when = f"{record.recorded_at:%Y-%m-%d %H:%M:%S}"
    cells = (record.id, when, record.kind, who(record), record.decision or record.outcome, what)
    return tuple(_plain(str(cell)) for cell in cells)


def _plain(text: str) -> str:
    """One short line that a terminal will not act on."""
    line = " ".join(text.split())
    line = line if len(line) <= SUMMARY_WIDTH else f"{line[: SUMMARY_WIDTH - 1]}…"
    return "".join(character if character.isprintable() else "\ufffd" for character in line)
