"""Audit records from the past."""

from datetime import datetime
from unittest.mock import patch


def append_at(log, timed_entries):
    """Appends each entry as if the clock showed its time."""

    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return cls.moment

    with patch("steward.audit.rows.datetime", Clock), log.state.begin() as connection:
        for Clock.moment, entry in timed_entries:
            log.append(entry, connection)
