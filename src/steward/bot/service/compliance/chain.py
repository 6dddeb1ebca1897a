"""Verifications of the log, which take minutes on a large one, and are kept in the log itself."""

from dataclasses import asdict, replace
from threading import Lock, Thread

import structlog

from steward.audit.entry import Entry
from steward.audit.report import Report
from steward.audit.verify import verify
from steward.bot.service.project import Project
from steward.core.errors import StewardError

_running = Lock()


def previous_keys(project: Project) -> list[bytes]:
    return [key.get_secret_value().encode() for key in project.settings.audit.previous_keys]


def verify_recorded(project: Project, by: Entry) -> Report:
    entry = replace(by, kind="verification")
    started = project.audit.append(replace(entry, outcome="started"))
    report = verify(project.audit, previous_keys=previous_keys(project))
    outcome = "intact" if report.intact else "broken"
    project.audit.append(replace(entry, refers_to=started, outcome=outcome, details=asdict(report)))
    return report


def start_verifying(project: Project, by: Entry, wait: float) -> None:
    """Waits so many seconds for the end. A process runs one verification at a time."""

    def run() -> None:
        try:
            verify_recorded(project, by)
        except StewardError as error:
            structlog.get_logger().error("verification_failed", cause=str(error))
        finally:
            _running.release()

    if _running.acquire(blocking=False):
        thread = Thread(target=run, name="verification", daemon=True)
        thread.start()
        thread.join(wait)
