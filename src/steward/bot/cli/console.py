"""`steward console`."""

from typing import Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    AsOption,
    ProjectOption,
    by_operator,
    open_project,
    operator,
)
from steward.core.errors import ConfigError, did_you_mean

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="Make sign-in links and API tokens, and end sessions."
)
tokens = typer.Typer(no_args_is_help=True, help="Make, list and revoke API tokens.")
app.add_typer(commands, name="console")
commands.add_typer(tokens, name="token")


@commands.command()
def link(
    person: AsOption,
    duty: Annotated[
        list[str] | None,
        typer.Option(help="Lend admin, reviewer or steward for this one session."),
    ] = None,
    port: Annotated[int, typer.Option(help="That of `steward serve`, without console.url.")] = 8000,
    project: ProjectOption = HERE,
) -> None:
    """Print a sign-in link that works once, within 10 minutes."""
    from steward.bot.console.passes import Passes
    from steward.policy.file import Duty

    for name in duty or ():
        if name not in list(Duty):
            raise ConfigError(f"Unknown duty '{name}'.{did_you_mean(name, Duty)}")
    with open_project(project) as opened:
        secret = Passes(opened).new_link(person, set(map(Duty, duty or ())), operator())
        url = opened.settings.console.url or f"http://127.0.0.1:{port}"
    typer.echo(f"{url}/signin/link?token={secret}")


@commands.command("end-sessions")
def end_sessions(
    person: Annotated[str, typer.Argument(metavar="PERSON", help="Any of their ids.")],
    keep_tokens: Annotated[
        bool, typer.Option("--keep-tokens", help="Leave their API tokens working.")
    ] = False,
    project: ProjectOption = HERE,
) -> None:
    """End a person's sessions, sign-in links and API tokens."""
    from steward.bot.console.passes import Passes, describe_ended

    with open_project(project, refresh=False) as opened:
        ended = Passes(opened).end_all(person, by_operator(""), keep_tokens=keep_tokens)
    typer.echo(describe_ended(person, ended))


@tokens.command()
def create(
    name: str,
    person: AsOption,
    scope: Annotated[
        list[str], typer.Option(help="data:ask, policy:read, policy:write or audit:read.")
    ],
    days: Annotated[int, typer.Option(help="Until it expires.")] = 90,
    project: ProjectOption = HERE,
) -> None:
    """Print a new token. Only its hash is kept."""
    from steward.bot.console.passes import Passes

    with open_project(project) as opened:
        typer.echo(Passes(opened).new_token(person, name, scope, days, operator()))


@tokens.command("list")
def list_tokens(project: ProjectOption = HERE) -> None:
    """List each token's id, owner, scopes, expiry and name."""
    from steward.bot.console.passes import Passes

    with open_project(project, refresh=False) as opened:
        for token in Passes(opened).tokens():
            expires = f"{token.expires_at:%Y-%m-%d}"
            typer.echo("\t".join((token.id, token.person, token.rights, expires, token.label)))


@tokens.command()
def revoke(
    token_id: Annotated[str, typer.Argument(metavar="ID")], project: ProjectOption = HERE
) -> None:
    """Stop a token from working."""
    from steward.bot.console.passes import Passes

    with open_project(project, refresh=False) as opened:
        passes = Passes(opened)
        found = [token for token in passes.tokens() if token.id == token_id]
        if not found:
            raise ConfigError(f"No token has the id {token_id}. See `steward console token list`.")
        passes.end(found[0], f"operator:{operator()}")
    typer.echo(f"Revoked {token_id}.")
