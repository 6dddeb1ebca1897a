"""Who a Slack user is, and who can read a channel."""

from collections.abc import Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import TTLCache
from slack_sdk import WebClient

from steward.bot.service.chat.platform import Audience
from steward.bot.service.slack_client import slack_errors

PROFILE_SECONDS = 300  # users.info allows only 100 calls a minute
MOST_PROFILES = 200_000
MOST_SINGLE_LOOKUPS = 25  # for more than this, listing the workspace takes fewer calls
PAGE = 1000


@dataclass(frozen=True)
class Profile:
    email: str
    guest: bool
    outsider: bool
    bot: bool
    left: bool


class Directory:
    def __init__(self, client: WebClient, team: str) -> None:
        self._client = client
        self._team = team
        self._profiles: TTLCache[str, Profile] = TTLCache(MOST_PROFILES, PROFILE_SECONDS)
        self._caching = Lock()
        self._listing = Lock()

    def profile(self, user: str) -> Profile:
        if cached := self._cached(user):
            return cached
        with slack_errors():
            return self._remember(user, self._client.users_info(user=user)["user"])

    def audience(self, channel: str) -> Audience:
        """The channel's sharing and members are read afresh each time."""
        with slack_errors():
            info = self._client.conversations_info(channel=channel)["channel"]
            if info.get("is_ext_shared") or info.get("is_pending_ext_shared"):
                return Audience.OUTSIDERS
            pages = self._client.conversations_members(channel=channel, limit=PAGE)
            members = [member for page in pages for member in page["members"]]
            if self._many_unknown(members):
                self._list_workspace(members)
        people = [profile for profile in map(self.profile, members) if not profile.bot]
        if any(person.outsider for person in people):
            return Audience.OUTSIDERS
        return Audience.GUESTS if any(person.guest for person in people) else Audience.MEMBERS

    def _list_workspace(self, members: list[str]) -> None:
        with self._listing:
            if self._many_unknown(members):  # another thread may just have listed it
                for page in self._client.users_list(limit=PAGE):
                    for user in page["members"]:
                        self._remember(user["id"], user)

    def _many_unknown(self, members: list[str]) -> bool:
        return sum(self._cached(member) is None for member in members) > MOST_SINGLE_LOOKUPS

    def _cached(self, user: str) -> Profile | None:
        with self._caching:
            return self._profiles.get(user)

    def _remember(self, user: str, info: Mapping[str, Any]) -> Profile:
        teams = [info.get("team_id", self._team), *info.get("enterprise_user", {}).get("teams", [])]
        profile = Profile(
            email=info.get("profile", {}).get("email") or "",
            guest=bool(info.get("is_restricted") or info.get("is_ultra_restricted")),
            outsider=bool(info.get("is_stranger")) or self._team not in teams,
            bot=bool(info.get("is_bot")),
            left=bool(info.get("deleted")),
        )
        with self._caching:
            self._profiles[user] = profile
        return profile
