"""`steward inbox`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from steward.bot.cli.common import (
    HERE,
    AsOption,
    JsonOption,
    ProjectOption,
    by_operator,
    open_project,
    operator,
    print_json,
    warn,
)
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.bot.service.unanswered.inbox import Group, Inbox

app = typer.Typer()
commands = typer.Typer(help="See what went unanswered, and fix it.")
app.add_typer(commands, name="inbox")

GroupArgument = Annotated[str, typer.Argument(metavar="GROUP", help="Its word, or its id.")]
QUESTIONS_SHOWN = 3


@commands.callback(invoke_without_command=True)
def listing(
    context: typer.Context, as_json: JsonOption = False, project: ProjectOption = HERE
) -> None:
    """List the groups, those that the most people asked first."""
    from steward.bot.service.unanswered.inbox import CAUSES
    from steward.bot.service.unanswered.wording import fix_text

    if context.invoked_subcommand:
        if as_json or project != HERE:
            raise ConfigError(f"Give the options after `{context.invoked_subcommand}`.")
        return
    with _opened(project) as inbox:
        groups = inbox.groups()
    if as_json:
        print_json([_as_json(group) for group in groups])
        return
    for group in groups:
        # repr keeps a question's control characters out of the terminal
        counts = f"people: {group.people}, waiting: {group.waiting} of {len(group.cases)}"
        typer.echo(f"{CAUSES[group.cause]}: {group.word or group.why!r}  ({counts})  {group.id}")
        questions = list(dict.fromkeys(case.gap.question for case in group.cases))
        for question in questions[:QUESTIONS_SHOWN]:
            typer.echo(f"    {question!r}")
        typer.echo(f"    Fix: {repr(fix_text(group))[1:-1]}")
    if not groups:
        typer.echo("Nothing is unanswered.")


@commands.command()
def fix(
    name: GroupArgument,
    means: Annotated[str, typer.Option(help="A metric, dimension, table or table.column.")] = "",
    value: Annotated[str, typer.Option(help="With --means: the value that the word names.")] = "",
    table: Annotated[str, typer.Option(help="With --sql: the table of a new metric.")] = "",
    sql: Annotated[str, typer.Option(help="The new metric's aggregate.")] = "",
    where: Annotated[str, typer.Option("--filter", help="The new metric's filter.")] = "",
    word: Annotated[str, typer.Option(help="The word to save, if not the group's own.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only try it.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Try a fix on a group's questions, and save it. With no option, the one that is listed."""
    from steward.bot.service.unanswered.fixing import Fixer, Saved
    from steward.bot.service.unanswered.inbox import Fix
    from steward.bot.service.unanswered.retrying import retry_changed
    from steward.bot.service.unanswered.wording import OUTCOMES

    if (means or value) and (table or sql or where):
        raise ConfigError("Give --means for a name, or --table and --sql for a metric, not both.")
    with _opened(project) as inbox:
        group = inbox.group(name)
        given = Fix("value" if value else "synonym" if means else "metric", means, value)
        given = given._replace(table=table, sql=sql, filter=where)
        if not any(given[1:]) and not (given := group.fix).means:
            raise ConfigError(
                "Say what the word is: --means NAME [--value VALUE], or --table and --sql. "
                "For access, use `steward inbox request-access`."
            )
        fixer = Fixer(inbox, group, None)
        given = fixer.completed(given._replace(name=word))
        saved = Saved(fixer.try_out(given)) if dry_run else fixer.save(given)
        owed = retry_changed(inbox.conversations, None) if saved.version else 0
    tried = [
        {"person": case.turn.asker, "question": case.gap.question, "outcome": end, "detail": detail}
        for case, end, detail in saved.tried
    ]
    if as_json:
        print_json({**saved._asdict(), "tried": tried, "owed": owed, "filter": given.filter})
    else:
        if given.filter:
            typer.echo(f"Over rows where {given.filter!r}", err=bool(saved.patch))
        for each in tried:  # beside a patch, which is all that standard output then holds
            line = f"{each['person']}  {each['question']!r}  {OUTCOMES[each['outcome']]}"
            typer.echo(f"{line}: {each['detail']!r}", err=bool(saved.patch))
        if saved.why_not:
            warn(saved.why_not)
        if saved.version:
            typer.echo(f"Saved as catalog version {saved.version}. Late answers owed: {owed}.")
        typer.echo(saved.patch, nl=False)
    if saved.why_not and not saved.patch:
        raise typer.Exit(1)


@commands.command("request-access")
def request_access(name: GroupArgument, project: ProjectOption = HERE) -> None:
    """File a request for each person who waits. It names the data, and not the question."""
    from steward.bot.service.unanswered.fixing import Fixer

    with _opened(project) as inbox:
        numbers = Fixer(inbox, inbox.group(name), None).request_access()
    typer.echo(f"Requests: {', '.join(map(str, numbers))}." if numbers else "Nobody waits.")


@commands.command()
def dismiss(name: GroupArgument, project: ProjectOption = HERE) -> None:
    """Take a group's questions out of the inbox. They get no late answer."""
    with _opened(project) as inbox:
        inbox.dismiss(group := inbox.group(name))
    typer.echo(f"Dismissed: {len(group.cases)}.")


@commands.command()
def retry(project: ProjectOption = HERE) -> None:
    """Ask again what a change may have fixed, as a worker does by itself."""
    from steward.bot.service.unanswered.retrying import retry_changed

    with _opened(project) as inbox:
        typer.echo(f"Late answers owed: {retry_changed(inbox.conversations, None)}.")


@commands.command()
def answers(asker: AsOption, as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """Print, once, the late answers to what that person asked with `steward ask`."""
    from steward.bot.cli.render import print_answer
    from steward.bot.service.unanswered.late import collect_at_terminal
    from steward.bot.service.unanswered.retrying import retry_changed

    with _opened(project) as inbox:
        retry_changed(inbox.conversations, None)
        for turn in collect_at_terminal(inbox.conversations, asker, operator()):
            if as_json:
                print_json({"question": turn.question, **turn.answer.public_json()})
            else:
                typer.echo(f"You asked: {turn.question!r}")
                print_answer(turn.answer)


@contextmanager
def _opened(project: Path) -> Iterator["Inbox"]:
    from steward.bot.service.conversations import Conversations
    from steward.bot.service.unanswered.inbox import Inbox

    with open_project(project) as opened:
        yield Inbox(Conversations(opened), by_operator(""), is_operator=True)


def _as_json(group: "Group") -> dict[str, Any]:
    questions = [
        {
            "answer_id": case.row.answer_id,
            "person": case.turn.asker,
            "asked_at": case.row.created_at.isoformat(timespec="seconds"),
            "question": case.gap.question,
            "state": case.row.state,
            "meant": case.meant and case.meant._asdict(),
        }
        for case in group.cases
    ]
    return {
        **{key: getattr(group, key) for key in ("id", "cause", "word", "why", "people", "waiting")},
        "fix": {key: text for key, text in group.fix._asdict().items() if text},
        "questions": questions,
    }
