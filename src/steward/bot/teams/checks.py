"""What `steward doctor` tests of Teams."""

import requests

from steward.bot.service.chat.platform import PlatformError
from steward.bot.service.doctor import Check
from steward.bot.teams.auth import TIMEOUT_SECONDS, Credentials, registration
from steward.core.errors import ConfigError
from steward.core.settings.teams import TeamsSettings


def teams_checks(settings: TeamsSettings) -> list[Check]:
    return [_login(settings), _signing_keys(settings.openid_url)]


def _login(settings: TeamsSettings) -> Check:
    name = "teams login"
    try:
        app = registration(settings)
        Credentials(app, settings.login_url).get_access_token()
    except ConfigError as error:
        return Check.failed(name, "A setting is missing.", str(error))
    except PlatformError as error:
        wrong = "Check TEAMS_APP_ID, TEAMS_TENANT_ID, and that TEAMS_APP_PASSWORD has not expired."
        fix = f"Allow connections to {settings.login_url}." if error.transient else wrong
        return Check.failed(name, f"{error}.", fix)
    return Check.ok(name, f"The app {app.app_id} gets a token in the tenant {app.tenant}.")


def _signing_keys(openid_url: str) -> Check:
    name = "teams signing keys"
    try:
        keys_url = requests.get(openid_url, timeout=TIMEOUT_SECONDS).json()["jwks_uri"]
        keys = requests.get(keys_url, timeout=TIMEOUT_SECONDS).json()["keys"]
    except (requests.RequestException, KeyError):
        return Check.failed(name, "They cannot be fetched.", f"Allow connections to {openid_url}.")
    return Check.ok(name, f"Fetched {len(keys)}.")
