"""Metrics that are read from the state database, and so are the same in every process."""

from collections.abc import Iterator
from datetime import UTC, datetime

import sqlalchemy as sa
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from steward.audit.log import AuditUnavailable
from steward.bot.service.project import Project
from steward.bot.service.tables import chat_events

_WAITING = sa.select(sa.func.count(), sa.func.min(chat_events.c.received_at)).where(
    chat_events.c.pending == sa.true()
)
_UP = ("steward_state_up", "1 while the state database answers.")


class Backlog(Collector):
    def __init__(self, project: Project) -> None:
        self._project = project

    def collect(self) -> Iterator[Gauge]:
        try:
            with self._project.state.connect() as connection:
                count, oldest = connection.execute(_WAITING).one()
            paused = self._project.policies.pause.current() is not None
        except (sa.exc.SQLAlchemyError, AuditUnavailable):  # the other metrics matter most then
            yield Gauge(*_UP, value=0)
            return
        waited = (datetime.now(UTC) - oldest).total_seconds() if oldest else 0
        yield Gauge(*_UP, value=1)
        yield Gauge("steward_events_pending", "Events not yet handled.", value=count)
        yield Gauge("steward_oldest_event_seconds", "The age of the oldest of them.", value=waited)
        yield Gauge("steward_paused", "1 while answers are paused.", value=paused)
