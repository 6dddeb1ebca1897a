"""Ends an edit when a file later changes the same definition, so that neither hides the other."""

import json
import re
from typing import Any

import sqlalchemy as sa

from steward.catalog import tables
from steward.catalog.layers import (
    WORDS,
    Place,
    adds_up,
    in_effect,
    is_removal,
    is_whole,
    key_of,
    leaves,
    nested,
    value_at,
)
from steward.catalog.merge import ANNOTATIONS, Rank, rank_of
from steward.catalog.revision import Revision
from steward.catalog.written import Written, writings_of

_WRITTEN = tables.written.c


def end_overtaken_edits(revision: Revision) -> list[str]:
    """Call it once the files are rewritten. Returns a warning for each edit that is not in them.

    A file is compared with what it said when the edit was made. So an entry that goes and comes
    back, as in a file saved half-way, ends nothing.
    """
    connection, version = revision.connection, revision.version
    fields = (_WRITTEN[field] for field in Written._fields)
    live = sa.select(_WRITTEN.added_in, *fields).filter_by(file=ANNOTATIONS, removed_in=None)
    edits = connection.execute(live.order_by(_WRITTEN.id)).all()
    files = [file for file in revision.sources if rank_of(file) > Rank.SCOUTED]
    if not (edits and files):
        return []
    is_new = (_WRITTEN.added_in == version) | (_WRITTEN.removed_in == version)
    heads = sa.select(_WRITTEN.section, _WRITTEN.name).where(is_new, _WRITTEN.file.in_(files))
    changed = {(section, name.lower()) for section, name in connection.execute(heads)}
    kept, warnings = [], []
    for made_in, *row in edits:
        edit = Written(*row)
        if key_of(edit) not in changed:
            kept.append(edit)
            continue
        body = json.loads(edit.body)
        then, now = (_in_files(connection, edit, number) for number in (made_in, version))
        if is_removal(body) and now is None:
            # It stays for as long as it is what keeps out a join that ingest found.
            others = _writings(connection, edit, version, Rank.SCOUTED)
            body, warning = None if in_effect(others) is None else body, ""
        elif is_whole(edit.section, body):
            body, warning = _after_whole(edit, body, then, now)
        else:
            body, warning = _after_keys(edit, body, then, now)
        warnings += [warning] if warning else []
        kept += [] if body is None else [edit._replace(body=json.dumps(body))]
    revision.rewrite(ANNOTATIONS, kept)
    return warnings


def ended_by(note: str) -> list[str]:
    """Returns the places, such as `metrics.margin`, whose edits a version's note says it ended."""
    found = re.findall(_replaced("(.+?)"), note)
    return [place for places in found for place in places.split(", ")]


def _in_files(connection: sa.Connection, edit: Written, version: int) -> Any:
    return in_effect(_writings(connection, edit, version, Rank.IMPORTED))


def _writings(connection: sa.Connection, edit: Written, version: int, least: Rank) -> list[Written]:
    found = writings_of(connection, version, key_of(edit))
    in_files = (each for each in found if least <= rank_of(each.file) < Rank.ANNOTATED)
    return sorted(in_files, key=lambda each: (rank_of(each.file), each.file))


def _after_whole(edit: Written, body: Any, then: Any, now: Any) -> tuple[Any, str]:
    """Returns what is left of the edit, and any warning."""
    name = f"{edit.section}.{edit.name}"
    if now == body:
        return None, ""
    if now == then:
        return body, ""
    if now is None:
        return body, (
            f"No catalog file has {name} any more, but it was edited in the console, so it still "
            "applies. Remove it there."
        )
    if then is None or _meaning(now) != _meaning(then):
        is_lost = _meaning(now) != _meaning(body)
        return None, _replaced(name) if is_lost else ""
    if is_removal(body):
        return body, ""
    words = {key: now.get(key) for key in WORDS if now.get(key) != then.get(key)}
    return {key: value for key, value in (body | words).items() if value is not None}, ""


def _after_keys(edit: Written, body: Any, then: Any, now: Any) -> tuple[Any, str]:
    """Returns the keys that are left, and any warning. Words stay until a file has them too."""
    kept, lost = [], []
    for place, value in leaves(body):
        new = value_at(now, place)
        if _includes(new, value, place) and place[-1] != "pii":
            continue
        if new is None or new == value_at(then, place) or _is_word(place):
            kept.append((place, value))
        else:
            lost.append(".".join((edit.section, edit.name, *place)))
    return nested(kept) or None, _replaced(", ".join(lost)) if lost else ""


def _includes(new: Any, value: Any, place: Place) -> bool:
    if adds_up(place) and isinstance(new, list) and isinstance(value, list):
        return all(each in new for each in value)
    return bool(new == value)


def _is_word(place: Place) -> bool:
    return adds_up(place) or place[-1] in WORDS or place[-1] in ("grain", "pii")


def _meaning(body: Any) -> Any:
    if not isinstance(body, dict):
        return body
    return {key: value for key, value in body.items() if key not in WORDS}


def _replaced(name: str) -> str:
    return f"A catalog file changed {name}, so the edit that was made to it in the console ends."
