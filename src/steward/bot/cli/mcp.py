"""`steward mcp`."""

import gc

import typer

from steward.bot.cli.ask import TodayOption
from steward.bot.cli.common import HERE, AsOption, ProjectOption, open_project, operator, warn

app = typer.Typer()


@app.command()
def mcp(person: AsOption, today: TodayOption = None, project: ProjectOption = HERE) -> None:
    """Serve an agent over standard input and output, as a person."""
    import anyio

    from steward.bot.mcp.server import serve_stdio
    from steward.bot.service.agents.caller import Caller
    from steward.bot.service.agents.running import Agents
    from steward.bot.service.conversations import Conversations

    with open_project(project) as opened:
        conversations = Conversations(opened)
        # It serves all the same: a client shows a refusal's cause, and not why a server ended.
        if conversations.access(person) is None:
            warn(f"The policy does not know {person}, so every call is refused.")
        _ = opened.analyst  # built once, before threads race to do it
        day = today.date() if today else None
        caller = Caller(person, "mcp", "", operator(), is_local=True, today=day)
        gc.freeze()  # or every full collection walks all that was imported
        anyio.run(serve_stdio, Agents(conversations), caller)
