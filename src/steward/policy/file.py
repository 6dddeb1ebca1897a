"""The format of a policy file."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from enum import StrEnum
from math import isfinite
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from steward.core.documents import Document, parse_yaml, validate
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.access import Attribute, Scalar, Treatment

DEFAULT_GROUP_SIZE = 5
DEFAULT_AGENT_ROWS = 10_000


class Duty(StrEnum):
    """What someone may do in the console. None of them opens any data."""

    ADMIN = "admin"
    REVIEWER = "reviewer"
    STEWARD = "steward"


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _treatment(value: Any) -> Any:
    if not isinstance(value, str) or value not in list(Treatment):
        hint = did_you_mean(str(value), Treatment)
        raise ValueError(f"unknown treatment '{value}'.{hint} Use one of {', '.join(Treatment)}.")
    return value


def _moment(value: Any) -> datetime | None:
    """A date alone is the start of that day. Without an offset, a time is in UTC."""
    if value is None:
        return None
    try:
        moment = datetime.fromisoformat(str(value))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError("write it as 2030-01-31 or 2030-01-31T18:00:00+08:00.") from None


def _scalar(value: Any) -> Scalar:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str) and "\0" not in value:
        return value
    if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
        return value
    raise ValueError("an attribute is text, a number, a date, true or false, or a list of them.")


def _attribute(value: Any) -> Attribute:
    if value is None:
        return ()
    return tuple(map(_scalar, value)) if isinstance(value, list | tuple) else _scalar(value)


Name = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]
Expiry = Annotated[datetime | None, BeforeValidator(_moment)]


class _Entry(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Grant(_Entry):
    tables: Names = Field(min_length=1)
    rows: str | None = None
    follows: Name | None = None  # a parent table: a row is admitted only if its parent row is
    via: Names = ()  # the catalog's joins to that table, where it has several routes
    columns: dict[Name, Annotated[Treatment, BeforeValidator(_treatment)]] = {}
    pii: Literal["clear", "masked"] = "masked"
    expires: Expiry = None

    @model_validator(mode="after")
    def _no_blank_limits(self) -> Self:
        # A key left blank by mistake must not mean "no limit".
        if "rows" in self.model_fields_set and not (self.rows or "").strip():
            raise ValueError("`rows` is empty. Write a condition, or remove it to grant all rows.")
        if "follows" in self.model_fields_set and not (self.follows or "").strip():
            raise ValueError("`follows` is empty. Name a table, or remove it.")
        if "via" in self.model_fields_set and not (self.via and self.follows):
            raise ValueError("`via` lists the joins to the table under `follows`. Write both.")
        if "expires" in self.model_fields_set and self.expires is None:
            raise ValueError("`expires` is empty. Write a date, or remove it.")
        return self


class Deny(_Entry):
    tables: Names = Field(min_length=1)
    columns: Names = ()  # none: the whole table


class Role(_Entry):
    description: str = ""
    inherits: Names = ()
    grants: tuple[Grant, ...] = ()
    deny: tuple[Deny, ...] = ()
    download: bool = False
    agents: bool = False  # outside programs may ask in the person's name, over HTTP
    agent_rows_per_day: int = Field(default=DEFAULT_AGENT_ROWS, ge=1, le=10**12)
    metrics_only: bool = False
    min_group_size: int = Field(default=DEFAULT_GROUP_SIZE, ge=1)

    @model_validator(mode="after")
    def _size_needs_metrics_only(self) -> Self:
        if "min_group_size" in self.model_fields_set and not self.metrics_only:
            raise ValueError("`min_group_size` applies only with `metrics_only: true`. Add that.")
        return self

    @model_validator(mode="after")
    def _budget_needs_agents(self) -> Self:
        if "agent_rows_per_day" in self.model_fields_set and not self.agents:
            raise ValueError("`agent_rows_per_day` applies only with `agents: true`. Add that.")
        return self


class Membership(_Entry):
    role: Name
    expires: Expiry = None


def _memberships(value: Any) -> Any:
    return [item if isinstance(item, Mapping) else {"role": item} for item in _as_list(value)]


class Holder(_Entry):
    """A group or a channel: what holds roles."""

    roles: Annotated[tuple[Membership, ...], BeforeValidator(_memberships)] = ()
    attributes: dict[Name, Annotated[Attribute, BeforeValidator(_attribute)]] = {}
    duties: Annotated[tuple[Duty, ...], BeforeValidator(_as_list)] = ()


class User(Holder):
    aliases: Names = ()


class DirectoryColumns(_Entry):
    """Which column of a directory export or table holds what. The usual names need no entry."""

    id: Name | None = None
    aliases: Names | None = None
    groups: Names | None = None
    active: Name | None = None
    attributes: dict[Name, Name] = {}
    separator: Annotated[str, Field(min_length=1)] | None = None  # between the values in one cell


class PolicyFile(_Entry):
    roles: dict[Name, Role] = {}
    users: dict[Name, User] = {}
    groups: dict[Name, Holder] = {}
    channels: dict[Name, Holder] = {}
    not_pii: Names = ()  # table.column
    # Tables and columns that were hidden as stand-ins, each with when ingest found it to be one.
    reviewed: dict[Name, Annotated[datetime, BeforeValidator(_moment)]] = {}
    directory: DirectoryColumns = DirectoryColumns()

    @property
    def reviewed_at(self) -> dict[str, datetime]:
        """`reviewed`, by name in lower case."""
        return {name.lower(): moment for name, moment in self.reviewed.items()}

    @model_validator(mode="after")
    def _duties_are_for_people(self) -> Self:
        for name, channel in self.channels.items():
            if channel.duties:
                raise ValueError(f"channels.{name}.duties: only users and groups have duties.")
        return self


def parse_policy(text: str, source: str) -> PolicyFile:
    written = parse_yaml(text, source)
    if not isinstance(written, dict):  # as when it is read while an editor saves it
        raise ConfigError(f"{source}: expected the sections `roles:` and `users:`.")
    return validate(PolicyFile, written, source)
