"""The base of every part of a task."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Most questions use few of the many types, so each is built when it is first needed.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
