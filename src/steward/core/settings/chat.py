from typing import Annotated

from pydantic import PositiveFloat, PositiveInt, StringConstraints

from steward.core.documents import Document

PlatformUser = Annotated[str, StringConstraints(pattern=r"^(slack|teams):\S+$")]


class ChatSettings(Document):
    """What Slack and Teams share."""

    contact: str = "your Steward admin"  # whom a refusal tells people to ask
    admins: tuple[PlatformUser, ...] = ()  # told of access requests, such as slack:U0123
    data_team: tuple[PlatformUser, ...] = ()  # told of handed-over questions; else the admins
    workers: PositiveInt = 8
    events_per_minute: PositiveInt = 60  # for each person
    progress_after_seconds: PositiveFloat = 2
    keep_days: PositiveInt = 30  # how long follow-ups, buttons and downloads work
    dashboards_per_person: PositiveInt = 50
    schedules_per_person: PositiveInt = 20  # digests and alerts together
