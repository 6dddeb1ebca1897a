"""What every request shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Semaphore

from fastapi import APIRouter, Request

from steward.bot.console.access_tokens import AccessTokens
from steward.bot.console.passes import Passes
from steward.bot.service.agents.running import Agents
from steward.bot.service.chat.service import ChatService
from steward.bot.service.project import Project
from steward.core.redis_link import RateLimit
from steward.core.settings.console import is_loopback
from steward.policy.file import Duty


@dataclass(frozen=True)
class Section:
    """A group of pages. Each link is shown to whoever its route lets in."""

    title: str
    routers: Sequence[APIRouter]
    links: dict[str, str] = field(default_factory=dict)  # path: label


@dataclass(frozen=True)
class Link:
    section: str
    path: str
    label: str
    duties: frozenset[Duty]  # any of them; none means everyone


@dataclass
class Site:
    service: ChatService
    project: Project
    passes: Passes
    links: Sequence[Link]
    questions: RateLimit
    answering: Semaphore  # a dashboard holds one of the server's threads until it is drawn
    patience: float  # the seconds that a request waits for an answer before it shows progress
    agents: Agents
    access_tokens: AccessTokens
    demo_people: Sequence[str] = ()  # whom anyone on this machine may sign in as

    def cookie(self, request: Request, name: str = "session") -> tuple[str, bool]:
        """Its name, and whether it is secure: always, but for plain http on this machine."""
        url = self.project.settings.console.url
        secure = url.startswith("https:") if url else not is_loopback(request.url.hostname)
        return f"{'__Host-' * secure}steward_{name}", secure


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def address_of(request: Request) -> str:
    """Returns the scheme, host and port at which people reach Steward."""
    return site_of(request).project.settings.console.url or str(request.base_url).rstrip("/")
