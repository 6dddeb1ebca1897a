"""`steward catalog`."""

from pathlib import Path
from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    AsOption,
    JsonOption,
    ProjectOption,
    by_operator,
    by_person,
    open_project,
    print_json,
    warn,
)

app = typer.Typer()
commands = typer.Typer(
    help="Draft, check or export the catalog, and compare or restore versions.",
    no_args_is_help=True,
)
app.add_typer(commands, name="catalog")

MAX_FINDINGS_SHOWN = 20  # of each kind, unless they are asked for as JSON
VersionArgument = Annotated[int | None, typer.Argument(min=1, max=2**31 - 1, show_default=False)]


@commands.command()
def draft(
    person: AsOption = "admin",
    reply: Annotated[
        list[str] | None, typer.Option(help="A reply to the next step. Default: standard input.")
    ] = None,
    table: Annotated[list[str] | None, typer.Option(help="Draft only these tables.")] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Answer a few questions, and accept, edit or drop proposed metrics and words."""
    from steward.bot.cli.drafting import run_draft

    with open_project(project) as opened:
        run_draft(opened, person, table or (), reply or (), as_json)


@commands.command()
def check(
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on any finding.")] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Find what is broken, ambiguous or undocumented. Exits 1 if something is broken."""
    from contextlib import suppress

    from steward.bot.service.drift import check_catalog
    from steward.core.errors import ConfigError

    with open_project(project, refresh=False) as opened:
        with suppress(ConfigError):  # the check reports it, with all the others
            opened.refresh()
        findings = check_catalog(opened)
    kinds = ("broken", "ambiguous", "undocumented")
    by_kind = {kind: [found.text for found in findings if found.kind == kind] for kind in kinds}
    if as_json:
        print_json(by_kind)
    else:
        for kind, texts in by_kind.items():
            typer.echo(f"{kind.capitalize()}: {len(texts):,}")
            for text in texts[:MAX_FINDINGS_SHOWN]:
                typer.echo(f"  {text}")
            if len(texts) > MAX_FINDINGS_SHOWN:
                typer.echo(f"  and {len(texts) - MAX_FINDINGS_SHOWN:,} more: --json lists them all")
    if by_kind["broken"] or (strict and findings):
        raise typer.Exit(1)


@commands.command()
def export(
    ossie: Annotated[bool, typer.Option("--ossie", help="As an Apache Ossie model.")] = False,
    out: Annotated[
        Path | None, typer.Option(help="The file to write, in YAML, or in JSON if it ends so.")
    ] = None,
    project: ProjectOption = HERE,
) -> None:
    """Write the catalog for another tool. What that format cannot say is named."""
    import json

    from steward.bot.service.ossie.export import export_ossie
    from steward.core.documents import dump_yaml
    from steward.core.errors import ConfigError

    if not ossie:
        raise ConfigError("Name the format: steward catalog export --ossie.")
    with open_project(project) as opened:
        exported = export_ossie(opened)
        opened.audit.append(by_operator("export", details={"of": "catalog", "format": "ossie"}))
    is_json = out and out.suffix.lower() == ".json"
    document = exported.document
    text = json.dumps(document, ensure_ascii=False, indent=2) if is_json else dump_yaml(document)
    if out is None:
        typer.echo(text, nl=False)
    else:
        try:
            out.write_text(text, encoding="utf-8")
        except OSError as error:
            raise ConfigError(f"Cannot write {out}: {error.strerror}. Choose another.") from error
    for warning in exported.warnings:
        warn(warning)


@commands.command()
def edits(project: ProjectOption = HERE) -> None:
    """Print a patch that writes the console's edits into the catalog's files, for `git apply`."""
    from steward.bot.service.curation import Curator

    with open_project(project) as opened:
        patch = Curator(opened, by_person(), None).export()
        opened.audit.append(by_operator("export", details={"of": "catalog", "format": "patch"}))
    typer.echo(patch.encode(), nl=False)  # as bytes, so that a file's line endings are kept
    if not patch:
        warn("The files already say all that was edited in the console.")


@commands.command()
def history(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List the versions, oldest first."""
    with open_project(project) as opened:
        versions = opened.catalogs.history()
    if as_json:
        print_json([{**v._asdict(), "created_at": v.created_at.isoformat()} for v in versions])
        return
    for each in versions:
        when = f"{each.created_at:%Y-%m-%d %H:%M} UTC"
        typer.echo(f"{each.version}\t{when}\t{each.author or 'files'}\t{each.note}")


@commands.command()
def diff(
    old: VersionArgument = None,
    new: VersionArgument = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Show what changed from OLD to NEW. By default, the last change."""
    from steward.catalog.diff import diff as diff_versions

    with open_project(project) as opened:
        new = new or opened.catalogs.current().version
        old = old or max(new - 1, 1)
        changes = diff_versions(opened.catalogs, old, new)
    if as_json:
        print_json([change._asdict() for change in changes])
    else:
        typer.echo("\n".join(map(str, changes)) or f"Versions {old} and {new} say the same.")


@commands.command()
def rollback(
    version: Annotated[int, typer.Argument(min=1, max=2**31 - 1)], project: ProjectOption = HERE
) -> None:
    """Make a new version that says what an earlier one said."""
    from steward.catalog.changes import roll_back

    with open_project(project) as opened:
        before = opened.catalogs.current().version
        now = roll_back(opened.catalogs, opened.audit, by_person(), version)
    typer.echo(
        f"Version {now} restores version {version}. The files are as they were, and each is "
        "imported again when it next changes."
        if now != before
        else f"Version {now} already says what version {version} said."
    )
