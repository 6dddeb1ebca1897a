"""`steward policy`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli import policy_decide, policy_test
from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
    warn,
)
from steward.core.errors import ConfigError

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Change, check and explain who may see what.")
app.add_typer(commands, name="policy")
commands.command()(policy_test.test)
commands.command()(policy_decide.decide)

Reason = Annotated[str, typer.Option(help="Why, for the history.")]
Revision = Annotated[str | None, typer.Argument(help="A version's number, or a file.")]


@commands.command("import")
def import_file(
    file: Path, reason: Reason = "", as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """Validate a policy file and make it the active version."""
    from steward.bot.cli.policy_support import activate, open_unsynced
    from steward.core.documents import read_text

    text = read_text(file)
    with open_unsynced(project) as opened:
        activate(opened, text, str(file), reason, as_json=as_json)


@commands.command()
def rollback(
    version: Annotated[int | None, typer.Argument(help="Default: the one before.")] = None,
    reason: Reason = "",
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Make an earlier version active again, as a new version."""
    from steward.bot.cli.policy_support import activate, open_for_policy

    with open_for_policy(project) as opened:
        active = opened.policies.head().version
        if version is None and active == 1:
            raise ConfigError("The policy has only one version, so there is none to go back to.")
        version = active - 1 if version is None else version
        text, why = opened.policies.text(version), reason or f"Back to version {version}"
        activate(opened, text, f"version {version}", why, as_json=as_json)


@commands.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="Default: the project's policy.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Validate a policy and warn of likely mistakes. Changes nothing."""
    from steward.bot.cli.policy_support import echo, open_unsynced, read_revision
    from steward.policy.admin.check import policy_suggestions, policy_warnings

    with open_unsynced(project) as opened:
        file = file or (opened.policy_file if opened.settings.embedded else None)
        source, text = read_revision(opened, file or opened.policies.head().version)
        policy = opened.policies.checked(text, source)
        state = opened.policies.state_of(policy)
        warnings, suggestions = policy_warnings(state), policy_suggestions(state)
    if as_json:
        offered = {"suggestions": suggestions} if suggestions else {}
        print_json({"valid": True, "warnings": warnings, **offered})
    else:
        echo(
            *(f"Warning: {warning}" for warning in warnings),
            *(f"Suggestion: {suggestion}" for suggestion in suggestions),
            f"{source} is valid.",
        )


@commands.command()
def explain(
    subject: Annotated[str, typer.Option("--as", help="A person or a channel.")],
    target: Annotated[str | None, typer.Argument(help="TABLE or TABLE.COLUMN.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Say what someone can see, or why they can or cannot see one thing."""
    from steward.bot.cli.policy_support import show_explanation
    from steward.policy.admin.explain import explain as explain_access

    with open_project(project) as opened:
        explanation = opened.policies.resolve(lambda now: explain_access(now, subject, target))
    if as_json:
        print_json(asdict(explanation))
    else:
        show_explanation(explanation)


@commands.command()
def diff(
    old: Revision = None,
    new: Revision = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Show what differs, and who gains or loses what. Changes nothing.

    With no argument, the last change. With a file, what importing it would do. With a number,
    what has changed since that version.
    """
    from steward.bot.cli.policy_support import open_unsynced, show_diff

    with open_project(project) if old is None else open_unsynced(project) as opened:
        active = opened.policies.head().version
        given = [int(it) if it.isdecimal() else Path(it) for it in (old, new) if it is not None]
        match given:
            case [before, after]:
                show_diff(opened, before, after, as_json=as_json)
            case [Path() as file]:
                show_diff(opened, active, file, as_json=as_json)
            case _:
                show_diff(opened, given[0] if given else active - 1, active, as_json=as_json)


@commands.command()
def history(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List the versions, oldest first. The last is active."""
    from steward.bot.cli.policy_support import echo

    with open_project(project) as opened:
        versions = opened.policies.history()
    if as_json:
        print_json([{**asdict(v), "created_at": v.created_at.isoformat()} for v in versions])
        return
    for v in versions:
        when = f"{v.created_at:%Y-%m-%d %H:%M} UTC"
        echo(f"{v.version:>3}  {when}  {v.author}  {v.source}  {v.reason}".rstrip())


@commands.command()
def export(
    casbin: Annotated[bool, typer.Option("--casbin", help="As a Casbin model and rules.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Print the active policy."""
    from steward.policy.admin.export import casbin_policy
    from steward.policy.casbin_rules import MODEL
    from steward.policy.file import parse_policy

    with open_project(project) as opened:
        text = opened.policies.text()
        parts = {"policy": text}
        if casbin:
            rules = casbin_policy(opened.policies.state_of(parse_policy(text, "the active policy")))
            parts = {"model": MODEL, "rules": rules}
            text = f"# model.conf\n{MODEL}\n# policy.csv\n{rules}"
    if as_json:
        print_json(parts)
    else:
        typer.echo(text, nl=False)


@commands.command()
def sync(
    file: Annotated[Path | None, typer.Argument(help="CSV, TSV, xlsx, JSON or JSON Lines.")] = None,
    table: Annotated[str | None, typer.Option(help="A warehouse table, instead of a file.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show who would gain or lose what.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Load people, groups and attributes. Whoever was listed and no longer is loses all access."""
    from steward.bot.cli.policy_support import (
        open_for_policy,
        read_roll,
        show_changes,
        show_movement,
    )
    from steward.policy.admin.preview import preview
    from steward.policy.directory.sync import movement, next_entries, stored_entries, sync_people
    from steward.policy.file import parse_policy

    if (file is None) == (table is None):
        raise ConfigError("Give a directory export or --table, and not both.")
    with open_for_policy(project) as opened:
        policy = parse_policy(opened.policies.text(), "the active policy")
        roll = read_roll(opened, policy, file or str(table))
        if dry_run:
            stored = stored_entries(opened.policies)
            proposed = next_entries(stored, roll.people)
            moved = movement(stored, proposed)
            changes = list(
                preview(
                    opened.policies.state_of(policy), opened.policies.state_of(policy, proposed)
                )
            )
        else:
            source, author = str(file or table), f"operator:{operator()}"
            moved, changes = sync_people(opened.policies, roll.people, source, author), []
    for warning in roll.warnings:
        warn(warning)
    if as_json:
        previewed = {"changes": [asdict(change) for change in changes]} if dry_run else {}
        print_json({"people": len(roll.people), **asdict(moved), **previewed})
        return
    show_movement(roll, moved)
    if dry_run:
        show_changes(changes)
        typer.echo("Nothing was changed.")
