"""Tells the owners of what a fault stops, once each."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import structlog

from steward.agent.language import say
from steward.agent.wording.drift.causes import cause_of, may_name
from steward.audit.entry import Entry
from steward.bot.service.chat.events import Place
from steward.bot.service.chat.exchange import Parts
from steward.bot.service.chat.platform import Audience, Platform, PlatformError
from steward.bot.service.chat.replies import Reply
from steward.bot.service.drift import MAX_METRICS_NAMED, distinct_faults, metrics_on, watch_of
from steward.bot.service.project import Project
from steward.catalog.drift.model import Verdict
from steward.catalog.drift.watch import Watch
from steward.catalog.view import CatalogView
from steward.policy.access import Access
from steward.policy.file import Duty
from steward.policy.request import Refused

log = structlog.get_logger(__name__)


class Recipient(NamedTuple):
    address: str  # such as slack:U0123
    is_channel: bool = False


def tell_owners(parts: Parts) -> None:
    """Every process may do this at once. Stewards hear of it if no owner can be reached."""
    project = parts.conversations.project
    if not parts.platforms or project.policies.pause.current() or project.load_warnings():
        return
    watch = watch_of(project)
    for fault in distinct_faults(watch):
        table = watch.catalog.table(fault.premise.home)
        owners = [metric.owner for metric in metrics_on(watch.catalog, fault.premise)]
        owners = list(filter(None, [table.owner if table else "", *owners]))
        if not _tell(parts, watch, fault, _reachable(parts, owners)):
            _tell(parts, watch, fault, _reachable(parts, _stewards(project)))


def _tell(parts: Parts, watch: Watch, fault: Verdict, recipients: Iterable[Recipient]) -> bool:
    """Returns whether one of them knows of it by now, or will once an outage is over."""
    is_known = False
    for recipient in recipients:
        if not watch.store.mark_told(fault, recipient.address):
            is_known = True
            continue
        try:
            _post(parts, watch, fault, recipient)
            is_known = True
        except PlatformError as error:
            log.warning("drift_notice_failed", error=str(error))
            watch.store.mark_untold(fault, recipient.address)
            is_known = is_known or error.transient
    return is_known


def _post(parts: Parts, watch: Watch, fault: Verdict, recipient: Recipient) -> None:
    project = parts.conversations.project
    name, _, own_id = recipient.address.partition(":")
    platform, place = parts.platforms[name], Place(platform=name, conversation=own_id)
    if not recipient.is_channel:
        place = platform.open_private(own_id, place)
    access = _access(project, platform, place, recipient)
    text, reads = say("drift_hidden", "en"), {}
    if access:
        view = CatalogView(watch.catalog, access)
        names = [m.name for m in metrics_on(watch.catalog, fault.premise) if view.metric(m.name)]
        text = cause_of(fault, access)
        if names:
            text += " " + say("drift_stops", "en", names=", ".join(names[:MAX_METRICS_NAMED]))
        if may_name(fault.premise, access):
            reads = {fault.premise.home: fault.premise.home_columns}
    entry = Entry(
        "delivery",
        "system:catalog",
        surface=name,
        reads=reads,
        delivered_to=recipient.address,
        details={"form": "drift"},
    )
    project.audit.append(entry)
    platform.post(place, Reply(say("drift_notice", "en", cause=text)))


def _access(project: Project, platform: Platform, place: Place, to: Recipient) -> Access | None:
    """Returns None where the readers are not known to see anything."""
    if to.is_channel:
        is_closed = platform.audience(place) is Audience.MEMBERS
        return project.policies.channel_access(to.address) if is_closed else None
    try:
        return project.policies.access(to.address)
    except Refused:
        return None


def _reachable(parts: Parts, names: Iterable[str]) -> list[Recipient]:
    found = (each for name in names for each in _recipients(parts, name.strip()))
    return list(dict.fromkeys(found))


def _recipients(parts: Parts, name: str) -> Iterator[Recipient]:
    """Yields the channel of that name, or one chat account of that person."""
    project = parts.conversations.project
    policies, chat = project.policies, project.settings.chat
    if policies.channel_access(name):
        ids, is_channel = [name], True
    elif person := parts.conversations.access(name):
        listed = policies.resolve(
            lambda now: [now.definitions.user(person.subject), now.definitions.person(name)]
        )
        ids, is_channel = [name, *(i for each in listed if each for i in each.ids)], False
    else:
        ids, is_channel = [name] if name in (*chat.data_team, *chat.admins) else [], False
    for address in [each for each in ids if each.partition(":")[0] in parts.platforms][:1]:
        yield Recipient(address, is_channel)


def _stewards(project: Project) -> list[str]:
    users, chat = project.policies.active_policy().users, project.settings.chat
    by_duty = [name for name, user in users.items() if Duty.STEWARD in user.duties]
    return [*by_duty, *(chat.data_team or chat.admins)]
