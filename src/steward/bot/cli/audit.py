"""`steward audit`. These commands never read the catalog or policy files, which may be broken."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_operator,
    open_project,
    print_json,
)
from steward.core.errors import ConfigError, StewardError

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Read, verify and maintain the audit log.")
app.add_typer(commands, name="audit")

LISTED_BY_DEFAULT = 50


class Decision(StrEnum):
    allow = "allow"
    deny = "deny"


class Format(StrEnum):
    jsonl = "jsonl"
    csv = "csv"


User = Annotated[str | None, typer.Option(help="Only this person's records.")]
Table = Annotated[str | None, typer.Option(help="Only records that read this table.")]
Column = Annotated[str | None, typer.Option(help="Only those that read COLUMN or TABLE.COLUMN.")]
Decided = Annotated[Decision | None, typer.Option(case_sensitive=False, help="Only this decision.")]
Channel = Annotated[str | None, typer.Option(help="Only this channel, such as slack:C0123.")]
Client = Annotated[str | None, typer.Option(help="Only this agent's calls, such as oauth:ID.")]
Kind = Annotated[str | None, typer.Option(help="Only this kind, such as query or refusal.")]
AnswerId = Annotated[str | None, typer.Option(help="Only the records of this answer id.")]
Since = Annotated[str | None, typer.Option(help="From this date or time, in UTC.")]
Until = Annotated[str | None, typer.Option(help="Up to this date or time, included.")]


@commands.command("list")
def list_records(
    user: User = None,
    table: Table = None,
    column: Column = None,
    decision: Decided = None,
    channel: Channel = None,
    client: Client = None,
    kind: Kind = None,
    answer: AnswerId = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Only the newest N. Default: 50, or all with --json.")
    ] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Show records, oldest first. With --json, one JSON object a line."""
    from steward.audit.export import write_json_lines
    from steward.audit.review import review
    from steward.bot.cli.audit_support import show_records
    from steward.bot.service.compliance.reading import filter_of

    limit = limit or (None if as_json else LISTED_BY_DEFAULT)
    with open_project(project, refresh=False) as opened:
        wanted = filter_of(
            opened, user, since, until, table=table, column=column, decision=decision,
            channel=channel, client=client, kind=kind, answer_id=answer,
        )  # fmt: skip
        reader = by_operator("audit_read")
        found = review(opened.audit, wanted, reader, newest_first=bool(limit), limit=limit)
        in_order = reversed(list(found)) if limit else found
        if as_json:
            write_json_lines(in_order, sys.stdout)
        else:
            show_records(list(in_order), limit)


@commands.command()
def export(
    output: Annotated[Path | None, typer.Option(help="A new file. Default: print.")] = None,
    file_format: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Default: jsonl, or csv for FILE.csv."),
    ] = None,
    user: User = None,
    table: Table = None,
    column: Column = None,
    decision: Decided = None,
    channel: Channel = None,
    client: Client = None,
    kind: Kind = None,
    answer: AnswerId = None,
    since: Since = None,
    until: Until = None,
    project: ProjectOption = HERE,
) -> None:
    """Write records as JSON Lines, or as CSV that a spreadsheet will not execute."""
    from steward.audit.export import write_csv, write_json_lines
    from steward.audit.review import review
    from steward.bot.cli.audit_support import counted, new_file
    from steward.bot.service.compliance.reading import filter_of

    named_csv = output is not None and output.suffix.lower() == ".csv"
    file_format = file_format or (Format.csv if named_csv else Format.jsonl)
    write = write_csv if file_format is Format.csv else write_json_lines
    with open_project(project, refresh=False) as opened:
        wanted = filter_of(
            opened, user, since, until, table=table, column=column, decision=decision,
            channel=channel, client=client, kind=kind, answer_id=answer,
        )  # fmt: skip
        exporter = by_operator("export", details={"of": "audit", "format": file_format})
        if output is None:
            write(review(opened.audit, wanted, exporter), sys.stdout)
            return
        # Excel needs the byte order mark to read a CSV file as UTF-8.
        with new_file(output, "utf-8-sig" if file_format is Format.csv else "utf-8") as file:
            count = write(review(opened.audit, wanted, exporter), file)
    typer.echo(f"Wrote {counted(count)} to {output}.", err=True)


@commands.command()
def verify(
    checkpoint: Annotated[
        list[Path] | None, typer.Option(help="A file of checkpoints to check the log against.")
    ] = None,
    receipt: Annotated[list[str] | None, typer.Option(help="An answer's receipt to check.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Check that no record was edited, deleted, moved or cut off. Exits 1 if one was."""
    from dataclasses import asdict

    from steward.audit.checkpoint import read_checkpoints
    from steward.audit.receipt import Receipt
    from steward.audit.verify import verify as verify_log
    from steward.bot.cli.audit_support import show_report
    from steward.bot.service.compliance.chain import previous_keys

    checkpoints = [found for path in checkpoint or () for found in read_checkpoints(path)]
    receipts = [Receipt.parse(text) for text in receipt or ()]
    with open_project(project, refresh=False) as opened:
        keys = previous_keys(opened)
        report = verify_log(
            opened.audit, checkpoints=checkpoints, receipts=receipts, previous_keys=keys
        )
    if as_json:
        print_json({"intact": report.intact, **asdict(report)})
    else:
        show_report(report)
    raise typer.Exit(0 if report.intact else 1)


@commands.command()
def checkpoint(project: ProjectOption = HERE) -> None:
    """Print a signed line that pins the log so far. Keep it somewhere else."""
    from steward.audit.checkpoint import sign_checkpoint

    with open_project(project, refresh=False) as opened:
        print_json(sign_checkpoint(opened.audit).model_dump())


@commands.command()
def erase(
    user: Annotated[
        str | None, typer.Option(help="What this person wrote, under any of their ids.")
    ] = None,
    containing: Annotated[
        str | None, typer.Option(help="Whatever holds this text, in any letter case.")
    ] = None,
    record: Annotated[
        int | None, typer.Option(min=1, max=2**63 - 1, help="This audit record, and its answer.")
    ] = None,
    answer: Annotated[str | None, typer.Option(help="This answer, and what came of it.")] = None,
    since: Since = None,
    until: Until = None,
    reason: Annotated[str, typer.Option(help="Why, such as the request's number.")] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Count what would be erased, and erase nothing.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="At a terminal, do not ask first.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Erase people's words from every store, for good. The log still verifies."""
    from steward.audit.period import parse_period
    from steward.bot.cli.erasure import show_plan
    from steward.bot.service.erasure import People, Target, carry_out, plan_erasure

    # An unset shell variable must not widen an erasure.
    for name, value in {"user": user, "containing": containing, "answer": answer}.items():
        if value is not None and not value.strip():
            raise ConfigError(f"--{name} is empty. Give it a value.")
    if not (user or containing or record or answer or until):
        raise ConfigError("Say what to erase: --user, --containing, --record, --answer or --until.")
    start, end = parse_period(since, until)
    with open_project(project, refresh=False) as opened:
        person = People(opened.state).called(user) if user else None
        plan = plan_erasure(opened, Target(person, containing, answer, record, start, end))
        asks_first = plan.counts and sys.stdin.isatty() and not (yes or as_json)
        if dry_run or asks_first:
            opened.audit.append(by_operator("audit_read", details={"of": "erasure"}))
            show_plan(plan, as_json=as_json, is_done=False)
            if dry_run:
                return
            if not typer.confirm("Erase this for good?"):
                raise StewardError("Nothing was erased.")
        problems = carry_out(opened, plan, by_operator("erasure", note=reason))
    show_plan(plan, as_json=as_json, is_done=True)
    if problems:
        raise StewardError("\n".join(["The erasure is not complete.", *problems]))


@commands.command()
def prune(project: ProjectOption = HERE) -> None:
    """Delete records older than audit.retention_days, for good. The rest still verifies."""
    from datetime import UTC, datetime, timedelta

    from steward.audit.retention import prune as prune_log
    from steward.bot.cli.audit_support import counted
    from steward.bot.service.compliance.chain import previous_keys

    with open_project(project, refresh=False) as opened:
        days = opened.settings.audit.retention_days
        if days is None:
            raise ConfigError(
                "Records are kept for ever. Set audit.retention_days in steward.yaml."
            )
        before = datetime.now(UTC) - timedelta(days=days)
        count = prune_log(opened.audit, before, by_operator("retention"), previous_keys(opened))
    typer.echo(f"Deleted {counted(count)} from before {before:%Y-%m-%d %H:%M} UTC.")


@commands.command("review")
def review_quarter(
    quarter: Annotated[str, typer.Argument(help="Such as 2030-Q1.")],
    sign_off: Annotated[
        str | None, typer.Option(metavar="REVIEWER", help="Record that this person accepts it.")
    ] = None,
    note: Annotated[str, typer.Option(help="What was decided, for the sign-off.")] = "",
    pack: Annotated[Path | None, typer.Option(help="Write the signed evidence here.")] = None,
    despite_broken_chain: Annotated[
        bool, typer.Option("--despite-broken-chain", help="Sign although the log does not verify.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Review a quarter's access, sign it off, and pack the evidence."""
    from steward.audit.finder import searching
    from steward.bot.cli.audit_support import by_reviewer, new_file, show_review
    from steward.bot.service.compliance.evidence import public_keys, write_pack
    from steward.bot.service.compliance.quarter import Quarter
    from steward.bot.service.compliance.quarterly import Review

    period, reader = Quarter.parse(quarter), by_operator("audit_read", details={"of": "review"})
    with open_project(project, refresh=False) as opened:
        if sign_off is not None:
            reviewer = by_reviewer(opened, sign_off)
            with searching(opened.audit, reader) as finder:
                review = Review(opened, finder, period)
                review.sign_off(reviewer, note, review.digest, despite_broken_chain)
        with searching(opened.audit, reader) as finder:
            summary = Review(opened, finder, period).summary()
        intact = True
        if pack:
            with new_file(pack, None) as file:
                intact = write_pack(opened, period, by_operator("export"), file)
            typer.echo(f"Wrote {pack}. Its public key is {public_keys(opened)[0]}.", err=True)
    (print_json if as_json else show_review)(summary)
    if not intact:
        raise StewardError(
            "The pack says that the log does not verify. Run `steward audit verify`."
        )


@commands.command("verify-pack")
def verify_pack(
    file: Annotated[Path, typer.Argument(help="An evidence pack.")],
    public_key: Annotated[
        str | None, typer.Option(help="The signer's key. Then no project is needed.")
    ] = None,
    project: ProjectOption = HERE,
) -> None:
    """Check an evidence pack's signature and files. Exits 1 if not."""
    from steward.bot.service.compliance.evidence import check_pack, public_keys

    if public_key is None:
        with open_project(project, refresh=False) as opened:
            manifest = check_pack(file, public_keys(opened))
    else:
        manifest = check_pack(file, [public_key])
    made = f"{manifest['quarter']}, made on {manifest['made_at'][:10]} by {manifest['made_by']}"
    typer.echo(f"The pack is genuine: {made}.")
    if not manifest["log_intact"]:
        raise StewardError("But the log did not verify when it was made. See its chain.json.")
