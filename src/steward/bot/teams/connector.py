"""Calls to the Bot Connector. With `auth`, the only code that touches the archived SDK."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from botbuilder.schema import Activity, ChannelAccount, ConversationParameters
from botframework.connector import ConnectorClient
from botframework.connector.teams import TeamsConnectorClient
from msrest.exceptions import ClientException

from steward.bot.service.chat.platform import PlatformError
from steward.bot.teams.auth import TIMEOUT_SECONDS, Credentials

Json = dict[str, Any]

RETRIED = (412, 429, 502, 504)
PAGE = 500


class Connector:
    def __init__(self, credentials: Credentials, service_url: str) -> None:
        self._conversations = _client(ConnectorClient, credentials, service_url).conversations
        self._teams = _client(TeamsConnectorClient, credentials, service_url).teams

    def send(self, conversation: str, activity: Mapping[str, Any]) -> str:
        with _errors():
            sent = self._conversations.send_to_conversation(
                conversation, Activity.deserialize(activity)
            )
        return str(sent.id or "") if sent else ""

    def update(self, conversation: str, message: str, activity: Mapping[str, Any]) -> None:
        with _errors():
            replacement = Activity.deserialize({**activity, "id": message})
            self._conversations.update_activity(conversation, message, replacement)

    def open_personal(self, bot: str, user: str, tenant: str) -> str:
        parameters = ConversationParameters(
            is_group=False,
            bot=ChannelAccount(id=bot),
            members=[ChannelAccount(id=user)],
            tenant_id=tenant,
            channel_data={"tenant": {"id": tenant}},
        )
        with _errors():
            return str(self._conversations.create_conversation(parameters).id)

    def member(self, conversation: str, user: str) -> Json:
        with _errors():
            return _json(self._conversations.get_conversation_member(conversation, user, raw=True))

    def members(self, conversation: str) -> Iterator[Json]:
        token = None
        while True:
            with _errors():
                page = _json(
                    self._conversations.get_conversation_paged_members(
                        conversation, PAGE, token, raw=True
                    )
                )
            yield from page["members"]
            if not (token := page.get("continuationToken")):
                return

    def channels(self, team: str) -> list[Json]:
        with _errors():
            return list(_json(self._teams.get_teams_channels(team, raw=True))["conversations"])


@cache
def _client(kind: Any, credentials: Credentials, service_url: str) -> Any:
    client = kind(credentials, service_url)
    client.config.connection.timeout = TIMEOUT_SECONDS
    retry = client.config.retry_policy.policy  # changed in place, since a session already holds it
    retry.total, retry.connect = 4, 1
    retry.read = 0  # a request that got no answer may have been posted
    retry.status_forcelist, retry.allowed_methods, retry.raise_on_status = RETRIED, None, False
    return client


def _json(raw: Any) -> Json:
    """The SDK's models leave out the fields that only Teams has."""
    return dict(raw.response.json())


@contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except ClientException as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        transient = status is None or status in RETRIED or status >= 500
        raise PlatformError(f"Teams: {status or 'no answer'}", transient=transient) from None
