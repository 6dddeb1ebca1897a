"""A project's settings: `steward.yaml`, overridden by environment variables."""

import os
import re
from pathlib import Path
from typing import Any, Self

from pydantic import SecretStr, model_validator

from steward.core.documents import Document, parse_yaml, read_text, validate
from steward.core.errors import ConfigError
from steward.core.settings.agents import AgentsSettings
from steward.core.settings.audit import AuditSettings
from steward.core.settings.chat import ChatSettings
from steward.core.settings.console import ConsoleSettings
from steward.core.settings.documents import DocumentsSettings
from steward.core.settings.guard import GuardSettings
from steward.core.settings.ingest import IngestSettings
from steward.core.settings.model import ModelSettings
from steward.core.settings.model_access import with_environment
from steward.core.settings.operations import OperationsSettings
from steward.core.settings.pii import PiiSettings
from steward.core.settings.scale import ScaleSettings
from steward.core.settings.search import SearchSettings
from steward.core.settings.slack import SlackSettings
from steward.core.settings.teams import TeamsSettings
from steward.core.settings.warehouse import WarehouseSettings

SETTINGS_FILE = "steward.yaml"

ENVIRONMENT = {
    "STEWARD_MODEL": "model.name",
    "STEWARD_EMBEDDINGS": "search.embeddings",
    "OPENAI_BASE_URL": "model.base_url",
    "OPENAI_API_KEY": "model.api_key",
    "SLACK_BOT_TOKEN": "slack.bot_token",
    "SLACK_SIGNING_SECRET": "slack.signing_secret",
    "SLACK_APP_TOKEN": "slack.app_token",
    "SLACK_API_URL": "slack.api_url",
    "TEAMS_APP_ID": "teams.app_id",
    "TEAMS_APP_PASSWORD": "teams.app_password",
    "TEAMS_TENANT_ID": "teams.tenant_id",
    "STEWARD_DATABASE_URL": "database_url",
    "STEWARD_REDIS_URL": "redis_url",
    "STEWARD_MASK_KEY": "mask_key",
    "STEWARD_AUDIT_KEY": "audit_key",
    "STEWARD_METRICS_ADDRESS": "operations.metrics_address",
    "STEWARD_MAX_ROWS": "guard.max_rows",
}
# These two are applied together, since a key belongs to an address.
MODEL_ACCESS = ("OPENAI_BASE_URL", "OPENAI_API_KEY")


class Settings(Document):
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    mask_key: SecretStr | None = None
    audit_key: SecretStr | None = None
    warehouse: WarehouseSettings = WarehouseSettings()
    model: ModelSettings = ModelSettings()
    guard: GuardSettings = GuardSettings()
    pii: PiiSettings = PiiSettings()
    audit: AuditSettings = AuditSettings()
    chat: ChatSettings = ChatSettings()
    slack: SlackSettings = SlackSettings()
    teams: TeamsSettings = TeamsSettings()
    console: ConsoleSettings = ConsoleSettings()
    agents: AgentsSettings = AgentsSettings()
    documents: DocumentsSettings = DocumentsSettings()
    ingest: IngestSettings = IngestSettings()
    operations: OperationsSettings = OperationsSettings()
    scale: ScaleSettings = ScaleSettings()
    search: SearchSettings = SearchSettings()

    @model_validator(mode="after")
    def _audience_is_not_the_console(self) -> Self:
        if self.console.oidc and self.agents.audience == self.console.oidc.client_id:
            raise ValueError(
                "agents.audience is the console's own client id, so its ID tokens would pass as "
                "access tokens. Register the API with the provider under an id of its own."
            )
        return self

    @property
    def embedded(self) -> bool:
        return self.database_url is None


def load_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not path.is_file():
        raise ConfigError(
            f"{root.resolve()} is not a Steward project: it has no {SETTINGS_FILE}. "
            "Pass --project DIR, or make one with `steward init DIR --from SOURCE`."
        )
    written = _expand(parse_yaml(read_text(path), str(path)), path) or {}
    if not isinstance(written, dict):
        raise ConfigError(f"{path}: expected sections such as `warehouse:` and `model:`.")
    overriding = [name for name in ENVIRONMENT if os.environ.get(name)]
    for name in overriding:
        if name in MODEL_ACCESS:
            continue
        section, _, key = ENVIRONMENT[name].rpartition(".")
        if section and not written.get(section):
            written[section] = {}
        target = written[section] if section else written
        if isinstance(target, dict):
            target[key] = os.environ[name]
    source = f"{path} (with {', '.join(overriding)})" if overriding else str(path)
    settings = validate(Settings, written, source)
    base_url, api_key = (os.environ.get(name, "") for name in MODEL_ACCESS)
    model = with_environment(settings.model, base_url, api_key)
    return settings.model_copy(update={"model": model})


def _expand(value: Any, path: Path) -> Any:
    """Fill in ${NAME} after parsing, so that a secret's characters are never read as YAML."""

    def variable(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise ConfigError(f"{path} uses ${{{match[1]}}}, which is not set. Export it first.")
        return os.environ[match[1]]

    if isinstance(value, dict):
        return {key: _expand(item, path) for key, item in value.items()}
    if isinstance(value, list):
        return [_expand(item, path) for item in value]
    return re.sub(r"\$\{(\w+)\}", variable, value) if isinstance(value, str) else value
