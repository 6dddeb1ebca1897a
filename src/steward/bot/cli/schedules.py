"""`steward schedules`."""

from datetime import datetime
from typing import Annotated

import typer

from steward.audit.entry import Entry
from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)
from steward.bot.cli.files import offer_files
from steward.bot.cli.render import print_answer
from steward.core.errors import ConfigError

app = typer.Typer()
commands = typer.Typer(help="Everyone's digests and alerts.", no_args_is_help=True)
app.add_typer(commands, name="schedules")


@commands.command("list")
def list_schedules(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List them, oldest first."""
    with open_project(project, refresh=False) as opened:
        every = opened.analyst.stores.schedules.every()
    for saved in every:
        facts = {
            "id": saved.id,
            "kind": saved.spec.kind,
            "owner": saved.owner,
            "to": saved.spec.channel or saved.surface,
            "next": saved.due_at.isoformat(timespec="minutes"),
        }
        if as_json:
            print_json(facts | {"asked": saved.spec.asked})
        else:
            typer.echo("  ".join([*map(str, facts.values()), repr(saved.spec.asked)]))
    if not every and not as_json:
        typer.echo("No digests or alerts.")


@commands.command()
def run(
    number: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="Run this one now.", min=1, max=2**31 - 1)
    ] = None,
    today: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="With an ID, the day to count dates from."),
    ] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Run those that are due. Chat and the console get their own, and the rest are printed."""
    from steward.bot.server.run import deliver_schedules
    from steward.bot.service.conversations import Conversations
    from steward.bot.service.schedules import CLI, Schedules
    from steward.bot.service.web_threads import SURFACE, deliver_due

    if today and not number:
        raise ConfigError("--today needs the ID of one digest or alert.")
    day, has_failed = today and today.date(), False
    with open_project(project) as opened:
        conversations = Conversations(opened)
        schedules = Schedules(conversations)
        chosen = schedules.store.get(number) if number else None
        if number and chosen is None:
            raise _unknown(number)
        if chosen is None or chosen.surface == CLI:
            is_quiet = bool(chosen) and not as_json
            for owner, answer in schedules.run_at_terminal(chosen, day, operator()):
                is_quiet = False
                has_failed |= answer.status != "answered"
                if as_json:
                    print_json(answer.public_json())
                    continue
                print_answer(answer)
                if answer.files:
                    offer_files(answer, owner, project)
            if is_quiet:  # not for cron, which mails whatever is printed
                typer.echo("It has nothing to send.")
        if chosen is None or chosen.surface == SURFACE:
            opened.policies.pause.check()
            deliver_due(conversations, chosen, day)
        if chosen is None or chosen.surface not in (CLI, SURFACE):
            deliver_schedules(opened, chosen, day)
    if has_failed:
        raise typer.Exit(1)


@commands.command()
def stop(
    number: Annotated[int, typer.Argument(metavar="ID", min=1, max=2**31 - 1)],
    project: ProjectOption = HERE,
) -> None:
    """Stop anyone's."""
    with open_project(project, refresh=False) as opened:
        store, account = opened.analyst.stores.schedules, operator()
        if (saved := store.get(number)) is None:
            raise _unknown(number)
        store.stop(saved, Entry("", f"operator:{account}", surface="cli", operator=account))
    typer.echo(f"Stopped {saved.spec.kind} {number}.")


def _unknown(number: int) -> ConfigError:
    return ConfigError(f"There is no digest or alert {number}. See `steward schedules list`.")
