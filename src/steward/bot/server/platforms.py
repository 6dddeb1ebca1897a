"""Builds the adapter of each platform that has any setting. Their SDKs load only then."""

from collections.abc import Iterator
from contextlib import contextmanager

from steward.bot.service.chat.service import ChatService
from steward.bot.service.project import Project
from steward.core.errors import ConfigError


def chat_service(project: Project) -> ChatService:
    settings = project.settings
    service = ChatService(project)
    if settings.teams.configured:
        with teams_extra():
            from steward.bot.teams.adapter import TeamsAdapter

        service.platforms["teams"] = TeamsAdapter(settings.teams, service.accept)
    if settings.slack.configured:
        from steward.bot.slack.adapter import SlackAdapter

        service.platforms["slack"] = SlackAdapter(settings.slack, service.accept)
    return service


@contextmanager
def teams_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConfigError('Teams needs an extra: pip install ".[teams]"') from error
