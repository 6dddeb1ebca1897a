"""Makes, shows, changes, lists and deletes dashboards."""

from dataclasses import replace

from steward.agent.analyses.attribution.phrases import is_ordinary
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard import edits
from steward.agent.saved.dashboard.desk import Desk
from steward.agent.saved.dashboard.finding import MARK, list_answer, reference_in
from steward.agent.saved.dashboard.parts import GRAMMAR, parts_of
from steward.agent.saved.dashboard.spec import MAX_NAME_LENGTH, Dashboard, key_of
from steward.agent.saved.dashboard.subject import Subject, read_subject, tiles_of
from steward.agent.saved.dashboard.view import view_of
from steward.agent.saved.grammar import trimmed, without
from steward.agent.saved.replay import last_question, reading_part
from steward.agent.tasks.answer import Answer

SHORT_NAME = 30
ALL_TIME = "all time"
_EDITS = {"add": edits.add, "remove": edits.remove, "rename": edits.rename, "narrow": edits.narrow}
_NOT_EDITS = {("dashboard", "create"), ("schedule", "stop"), ("schedule", "alert")}
_COMMANDS = ("show", "delete", "copy", *_EDITS)


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    if request == "edit" or _is_about_data(inquiry):
        return None
    if request == "list":
        return list_answer(inquiry)
    with reading_part(inquiry, inquiry.text):
        if request == "create":
            return _create(inquiry, parts)
        return _command(inquiry) or _unclear(inquiry, is_certain=request == "use")


def follow_up(inquiry: Inquiry) -> Answer | None:
    """Here the dashboard need not be named."""
    requests = {(name, request) for name, request, _ in requests_in(inquiry.text)}
    with reading_part(inquiry, inquiry.text):
        return None if requests & _NOT_EDITS else _command(inquiry)


def _is_about_data(inquiry: Inquiry) -> bool:
    """The catalog has something called a dashboard, and knows every other word too."""
    noun = GRAMMAR.search("noun", inquiry.text)
    names = inquiry.parser.tokens(inquiry.text, search=False).of_kind("name", "value")
    is_name = noun and any(name.start < noun.end() and noun.start() < name.end for name in names)
    return bool(is_name) and is_ordinary(inquiry) and not reference_in(inquiry).named


def _create(inquiry: Inquiry, parts: dict[str, str]) -> Answer:
    queries = inquiry.queries
    text, name = trimmed(parts.get("topic", "")), ""
    rest = parts.get("subject", "")
    if called := GRAMMAR.search("called", rest):
        rest, name = without(rest, called), called["name"]
    text = trimmed(f"{text} {rest}")
    is_of_last = GRAMMAR.whole("this", text) is not None
    if is_of_last:
        question = last_question(inquiry)
        subject, text = Subject(tiles_of(inquiry, question)), question.messages[0]
    else:
        subject = read_subject(inquiry, text)
    own = {key_of(s.spec.name): s for s in inquiry.stores.dashboards.of(queries.access.subject)}
    spec = Dashboard(name="", tiles=(), period=subject.period, filters=subject.filters)
    spec = edits.with_tiles(queries.wording, spec, subject.tiles)
    spec = edits.rename(inquiry, spec, name or _name_for(inquiry, parts.get("topic") or text))

    view = view_of(inquiry, spec, spec.tiles)
    recent = [panel for panel in view.panels.values() if panel.tile.intent]
    if not spec.period and recent and all(panel.is_empty for panel in recent):
        queries.wording.note("dashboard_nothing_recent")
        view = view_of(inquiry, spec.changed(period=ALL_TIME), spec.tiles)
    base, number = view.spec.name, 1
    while (same := own.get(key_of(view.spec.name))) and not queries.scope.question.rerun:
        if same.spec == view.spec:
            return Desk.of(inquiry, same).show()
        if name:
            break
        number += 1
        view = view.renamed(f"{base} {number}")
    return Desk(inquiry, view.spec, is_of_last=is_of_last).save_new(view)


def _name_for(inquiry: Inquiry, text: str) -> str:
    parts = parts_of(inquiry, text)
    name = parts[0].text if parts else inquiry.queries.wording.say("dashboard_default_name")
    if len(name) > SHORT_NAME:
        cuts = [t.start for t in inquiry.parser.tokens(name, search=False).words("by", "prep")]
        name = name[: next(filter(None, cuts), None)]
    room = MAX_NAME_LENGTH - 4  # for a number
    return name.strip() if len(name) <= room else name[:room].rsplit(" ", 1)[0]


def _unclear(inquiry: Inquiry, *, is_certain: bool) -> Answer | None:
    text, named = reference_in(inquiry)
    if not (is_certain or named or (trimmed(text).endswith(MARK) and not is_ordinary(inquiry))):
        return None
    key = "dashboard_unclear" if named else "dashboard_not_found"
    return list_answer(inquiry, inquiry.queries.wording.say(key), "clarify")


def _command(inquiry: Inquiry) -> Answer | None:
    queries, (text, named) = inquiry.queries, reference_in(inquiry)
    command, parts = next(
        ((c, found) for c in _COMMANDS if (found := GRAMMAR.whole(c, text)) is not None), ("", {})
    )
    desk = Desk.of(inquiry, named[0]) if named else Desk.in_thread(inquiry)
    if not command and desk and MARK not in text and edits.is_setting(inquiry, text):
        command, parts = "narrow", {"what": text}
    if desk is None and MARK in text and command:
        own = inquiry.stores.dashboards.of(queries.access.subject)
        # What cannot be undone is never done to a guess.
        is_clear = own and (len(own) == 1 or command in ("show", "add"))
        desk = Desk.of(inquiry, own[0]) if is_clear else None
    if desk is None or not command:
        return None
    what = parts.get("what", "")
    if command == "show":
        return desk.show(edits.narrow(inquiry, desk.spec, what) if what else None)
    if command == "delete":
        return desk.delete()
    if command == "copy":
        return desk.copy(edits.rename(inquiry, desk.spec, what) if what else desk.spec)
    if command == "add" and GRAMMAR.whole("this", what) is not None:
        desk = replace(desk, is_of_last=True)
    return desk.change(_EDITS[command](inquiry, desk.spec, what))
