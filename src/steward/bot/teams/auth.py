"""Tokens in both directions: the one on each incoming request, and Steward's own."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock

import requests
from botbuilder.schema import Activity
from botframework.connector.auth import (
    AppCredentials,
    AuthenticationConstants,
    BotFrameworkAuthenticationFactory,
    PasswordServiceClientCredentialFactory,
)
from cachetools import TLRUCache

from steward.bot.service.chat.platform import PlatformError
from steward.core.errors import ConfigError
from steward.core.settings.teams import TeamsSettings

ISSUER = AuthenticationConstants.TO_BOT_FROM_CHANNEL_TOKEN_ISSUER
SCOPE = f"{AuthenticationConstants.TO_CHANNEL_FROM_BOT_OAUTH_SCOPE}/.default"
TIMEOUT_SECONDS = 20
RENEW_EARLY_SECONDS = 300


@dataclass(frozen=True)
class Registration:
    app_id: str
    password: str
    tenant: str


def registration(settings: TeamsSettings) -> Registration:
    """All three are required: with an empty app id, the SDK would let anyone in."""
    password = settings.app_password.get_secret_value() if settings.app_password else None
    values = {
        "TEAMS_APP_ID": (settings.app_id or "").strip(),
        "TEAMS_APP_PASSWORD": (password or "").strip(),
        "TEAMS_TENANT_ID": (settings.tenant_id or "").strip().lower(),
    }
    if missing := [name for name, value in values.items() if not value]:
        raise ConfigError(
            f"Teams needs {' and '.join(missing)}. Copy the application id, a client secret and "
            "the directory id from the bot's app registration."
        )
    return Registration(*values.values())


class TokenValidator:
    def __init__(self, app: Registration, openid_url: str) -> None:
        self._authentication = BotFrameworkAuthenticationFactory.create(
            to_bot_from_channel_token_issuer=ISSUER,
            to_bot_from_channel_open_id_metadata_url=openid_url,
            to_bot_from_emulator_open_id_metadata_url=openid_url,
            credential_factory=PasswordServiceClientCredentialFactory(app.app_id),
        )

    def accepts(self, header: str, service_url: str) -> bool:
        """Signature, issuer, audience, expiry, and the address to which replies will go."""
        activity = Activity(channel_id="msteams", service_url=service_url)
        try:
            result = asyncio.run(self._authentication.authenticate_request(activity, header))
        except requests.RequestException as error:
            raise PlatformError("Teams: cannot fetch the signing keys", transient=True) from error
        except Exception:  # the SDK refuses with many types, a bare Exception among them
            return False
        # It also knows the emulator's issuers, whose tokens name no address.
        return bool(result.claims_identity.claims["iss"] == ISSUER)


class Credentials(AppCredentials):  # type: ignore[misc]
    """The SDK's own class goes through MSAL, which has no timeout and takes no other login URL."""

    def __init__(self, app: Registration, login_url: str) -> None:
        super().__init__(app.app_id, app.tenant)
        self._app = app
        self._url = f"{login_url.rstrip('/')}/{app.tenant}/oauth2/v2.0/token"
        self._tokens: TLRUCache[str, tuple[str, int]] = TLRUCache(
            1, lambda _, token, now: now + token[1] - RENEW_EARLY_SECONDS
        )
        self._fetching = Lock()

    def get_access_token(self, force_refresh: bool = False) -> str:
        with self._fetching:
            token = self._tokens.get(SCOPE)
            if token is None or force_refresh:
                token = self._tokens[SCOPE] = self._fetch()
            return token[0]

    def _fetch(self) -> tuple[str, int]:
        form = {
            "grant_type": "client_credentials",
            "client_id": self._app.app_id,
            "client_secret": self._app.password,
            "scope": SCOPE,
        }
        try:
            response = requests.post(self._url, form, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            raise PlatformError("Teams: no answer from the login", transient=True) from error
        status, body = response.status_code, {}
        with suppress(requests.JSONDecodeError):  # a proxy refuses in HTML
            body = response.json()
        if not response.ok or "access_token" not in body:
            reason, passing = body.get("error", f"HTTP {status}"), status == 429 or status >= 500
            raise PlatformError(f"Teams: login refused ({reason})", transient=passing)
        return body["access_token"], int(body["expires_in"])
