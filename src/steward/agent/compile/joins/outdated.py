"""Refuses a split or a filter that would count what is no longer true, and says what is missing."""

from steward.agent.compile.joins.links import Link, is_visible, outdated_links, past_along
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import Join
from steward.catalog.versions import Past


def check_not_outdated(wording: Wording, table: str, field: Field) -> None:
    """Raises `NotUnderstood` if the rows reach the field only through versions or snapshots."""
    definitions = wording.definitions
    for link in outdated_links(definitions, table, field):
        if is_visible(definitions, link, field):
            raise NotUnderstood(_reason(wording, table, field, link))


def _reason(wording: Wording, table: str, field: Field, link: Link) -> str:
    found = past_along(wording.definitions, link)
    assert found
    join, past = found
    names = {"rows": wording.table(table), "field": wording.field(field)}
    key = "bridge_of_snapshots" if past.is_snapshot else "bridge_of_versions"
    cause = wording.say(key, table=wording.table(join.many), **names)
    return wording.say("gap").join(filter(None, (cause, _remedy(wording, join, past))))


def _remedy(wording: Wording, join: Join, past: Past) -> str:
    """Returns the catalog's line that would settle it, unless that names a hidden column."""
    view = wording.view
    if past.is_snapshot:
        return wording.say("bridge_ask_snapshots", table=wording.table(join.many))
    flag = past.flag.name if past.flag and past.flag.kind == "boolean" else None
    named = past.valid or tuple(filter(None, [flag]))
    if not named or not all(view.column(join.many, name) for name in named):
        return ""
    wording.cite(join.many, named)
    if not past.valid:
        return wording.say("bridge_add_filter", table=join.many, line=f"mandatory_filter: {flag}")
    key = set(view.outline(join.many).key)
    if key & set(past.valid) and not key <= {*join.many_columns, *past.valid}:
        return ""  # they are the versions of something else
    wording.cite(join.many, join.many_columns)
    wording.cite(join.one, join.one_columns)
    many = _listed([f"{join.one}.{name}" for name in join.one_columns])
    one = _listed([f"{join.many}.{name}" for name in join.many_columns])
    line = f"{{many: {many}, one: {one}, valid: {_listed(list(past.valid))}}}"
    return wording.say("bridge_add_join", table=wording.table(join.one), line=line)


def _listed(names: list[str]) -> str:
    return f"[{', '.join(names)}]" if names[1:] else names[0]
