"""`steward documents`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    by_person,
    open_project,
    print_json,
)
from steward.core.errors import ConfigError, did_you_mean

if TYPE_CHECKING:
    from steward.bot.service.library import Library
    from steward.catalog.documents.store import Stored

app = typer.Typer()
commands = typer.Typer(help="List documents, and say who may read them.", no_args_is_help=True)
app.add_typer(commands, name="documents")

WhichArgument = Annotated[
    str, typer.Argument(metavar="DOCUMENT", help="An id, a title, or the end of a path, with *.")
]
ReadersOption = Annotated[
    list[str] | None,
    typer.Option(help="user:ID, role:NAME, group:NAME, channel:slack:ID or everyone. Repeatable."),
]


@commands.command("list")
def list_documents(
    person: Annotated[str | None, typer.Option("--as", help="Only what they may read.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """List the documents with their access lists."""
    with _library(project) as library:
        lists, sizes = library.lists.every(), library.store.sizes()
        open_to = library.project.policies.access(person).documents if person else None
        documents = [d for d in library.store.every() if open_to is None or d.id in open_to]
    if as_json:
        print_json(
            [
                {
                    "id": each.id,
                    "title": each.title,
                    "origin": each.origin,
                    "passages": sizes.get(each.id, 0),
                    "access": lists[each.id],
                    "updated_at": each.updated_at.isoformat(),
                }
                for each in documents
            ]
        )
        return
    for each in documents:
        typer.echo(f"{each.id}\t{each.title}\t{each.origin}\t{_listed(lists[each.id])}")
    if not documents:
        typer.echo("There are no documents. Add some with `steward ingest PATH`.")


@commands.command()
def access(
    which: WhichArgument,
    add: ReadersOption = None,
    remove: ReadersOption = None,
    clear: Annotated[bool, typer.Option("--clear", help="Start from an empty list.")] = False,
    project: ProjectOption = HERE,
) -> None:
    """Change who may read them. It applies at once."""
    with _library(project) as library:
        documents, lists = _chosen(library, which), library.lists.every()
        added = library.lists.checked(add or ())
        # Someone whom the policy no longer knows can still be taken off, as they are listed.
        listed = {reader for each in documents for reader in lists[each.id]}
        removed = {*(remove or ())} & listed
        removed.update(library.lists.checked({*(remove or ())} - listed))
        if unlisted := sorted(removed - listed):
            raise ConfigError(f"{unlisted[0]} is not on the list, which has {_listed(listed)}.")
        for each in documents:
            readers = sorted({*(() if clear else lists[each.id]), *added} - removed)
            if readers != lists[each.id]:
                library.share([each.id], readers)
            typer.echo(f"{each.id}\t{each.title}\t{_listed(readers)}")


@commands.command()
def rules(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List the rules that the documents state."""
    with _library(project) as library:
        library.read_rules(library.store.every())
        found = [(each, rule) for each in library.store.every() for rule in library.rules(each)]
    if as_json:
        print_json(
            [
                {
                    "memory": memory.id,
                    "document": document.id,
                    "text": memory.text,
                    "quote": memory.lesson.quote,
                    "citation": citation,
                    "approved_by": memory.approved_by,
                }
                for document, (memory, citation) in found
            ]
        )
        return
    for _, rule in found:
        typer.echo(
            f"{rule.memory.id}\t{'approved' if rule.memory.approved_by else 'waits'}\t{rule}"
        )
    typer.echo(
        "Apply one with `steward memory approve ID`, or drop it with `steward memory forget ID`. "
        "An approved rule for a metric applies and shows to everyone."
        if found
        else "No sentence could be read as a rule about the catalog's metrics."
    )


@commands.command("remove")
def remove_documents(which: WhichArgument, project: ProjectOption = HERE) -> None:
    """Delete their passages and rules. The files stay."""
    with _library(project) as library:
        for each in _chosen(library, which):
            library.remove(each)
            typer.echo(f"Removed {each.id}: {each.origin}. Ingesting it again brings it back.")
        library.index()


@contextmanager
def _library(root: Path) -> Iterator["Library"]:
    from steward.bot.service.library import Library

    with open_project(root) as project:
        yield Library(project, by_person())


def _chosen(library: "Library", which: str) -> list["Stored"]:
    every = library.store.every()
    found = [each for each in every if str(each.id) == which] or [
        each
        for each in every
        if which == each.title
        or f"/{each.origin}".endswith(f"/{which}")
        or ("*" in which and fnmatchcase(f"/{each.origin}", f"*/{which.lstrip('/')}"))
    ]
    if not found:
        hint = did_you_mean(which, [each.title for each in every])
        raise ConfigError(f"No document is called '{which}'.{hint} See `steward documents list`.")
    if len(found) > 1 and "*" not in which:
        raise ConfigError(f"'{which}' fits {', '.join(str(d.id) for d in found)}. Give one id.")
    return found


def _listed(readers: Iterable[str]) -> str:
    return ", ".join(sorted(readers)) or "nobody"
