"""`steward catalog draft` at a terminal, or over lines of standard input."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

import typer

from steward.bot.cli.common import by_person, print_json, warn
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.interview import Interview, Outcome
from steward.bot.service.drafting.keeping import CATALOG_FILE, GOLDEN_FILE, InFiles
from steward.bot.service.drafting.replies import understood
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.project import Project
from steward.core.errors import ConfigError


def run_draft(
    project: Project, person: str, tables: Sequence[str], replies: Sequence[str], as_json: bool
) -> None:
    """Takes `replies` if there are any, and otherwise reads them."""
    access = project.policies.access(person)
    who, subject = by_person(access.subject), project.policies.resolve(lambda r: r.person(person))
    curator = Curator(project, who, subject.duties if subject else ())
    interview = Interview(project, who, curator, InFiles(project, curator, who), tables)
    is_terminal = not replies and sys.stdin.isatty()
    lines, left = iter(replies) if replies else _lines(is_terminal), len(replies)
    while True:
        step = interview.step()
        while interview.warnings:
            warn(interview.warnings.pop())
        _show(step, as_json)
        if step.kind == "done" and not left:
            break
        if not (outcome := _take_reply(interview, step, lines, is_terminal)):
            break
        left = max(left - 1, 0)
        _tell(outcome, as_json)
    if not as_json:
        typer.echo("\n".join(_closing(project, step)))


def _lines(is_terminal: bool) -> Iterator[str]:
    while True:
        if is_terminal:
            typer.echo("> ", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            return
        yield from filter(None, [line.strip()])


def _take_reply(
    interview: Interview, step: Step, lines: Iterator[str], is_terminal: bool
) -> Outcome | None:
    for line in lines:
        if line.lower() in ("stop", "quit", "q"):
            break
        try:
            return interview.reply(step, understood(line, step))
        except ConfigError as error:
            problem = f"{error}\nNothing of this reply was kept. {step.hint}".strip()
            if not is_terminal:  # the next line was meant for the next step
                raise ConfigError(problem) from error
            typer.echo(_plain(problem), err=True)
    return None


def _show(step: Step, as_json: bool) -> None:
    if as_json:
        print_json(step.public_json())
        return
    typer.secho(f"\n{_plain(step.title)}", bold=True)
    for number, item in enumerate(step.items, start=1):
        is_golden = step.kind == "golden"
        _show_item(f"{number:3}.", replace(item, definition=item.sql) if is_golden else item)
    typer.echo(step.hint)


def _show_item(mark: str, item: Item) -> None:
    words = f" (also: {', '.join(item.words)})" if item.words else ""
    typer.echo(_plain(f"{mark} {item.title}{words}"))
    for text in filter(None, (item.definition, item.note, item.figure)):
        typer.echo(f"     {_plain(' '.join(text.split()))}")


def _tell(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        changed = Step("proposals", "", tuple(outcome.changed)).public_json()["items"]
        print_json({"kind": "saved", "title": outcome.summary, "items": changed})
        return
    typer.echo(_plain(f"Saved: {outcome.summary}"))
    for item in outcome.changed:
        _show_item("   *", item)


def _closing(project: Project, step: Step) -> Iterator[str]:
    if step.kind != "done":
        yield "Stopped. Every reply is saved: run this again to go on from here."
    elif (project.root / CATALOG_FILE).exists():
        yield f"The definitions are in {project.root / CATALOG_FILE}."
    if step.kind == "done" and (golden := project.root / GOLDEN_FILE).exists():
        yield f"Check them with: steward eval {golden} --project {project.root}"
    if not project.settings.embedded:
        yield "Run `steward ingest` to put them to use."


def _plain(text: str) -> str:
    """Keeps a warehouse's text from sending control codes to the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)
