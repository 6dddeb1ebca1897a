"""What `steward doctor` tests of the chat platforms."""

from steward.bot.service.doctor import Check
from steward.core.errors import ConfigError
from steward.core.extras import needs_extra
from steward.core.settings import Settings


def chat_checks(settings: Settings) -> list[Check]:
    checks = _slack(settings) + _teams(settings)
    if (settings.slack.configured or settings.teams.configured) and not settings.chat.admins:
        fix = "Set chat.admins in steward.yaml, or read them with `steward requests list`."
        checks.append(Check.warning("chat admins", "Nobody is told of access requests.", fix))
    return checks


def _slack(settings: Settings) -> list[Check]:
    if not settings.slack.configured:
        return [Check.skipped("slack", "SLACK_BOT_TOKEN is not set.")]
    from steward.bot.slack.checks import slack_checks

    return slack_checks(settings.slack)


def _teams(settings: Settings) -> list[Check]:
    if not settings.teams.configured:
        return [Check.skipped("teams", "TEAMS_APP_ID is not set.")]
    try:
        with needs_extra("teams", "Teams"):
            from steward.bot.teams.checks import teams_checks
    except ConfigError as error:
        return [Check.failed("teams", "Its SDK is not installed.", str(error))]
    return teams_checks(settings.teams)
