"""Puts a fault into words for one reader, with nothing in them that the reader may not see."""

from collections.abc import Iterable

from steward.agent.language import say
from steward.agent.tasks.answer import Language
from steward.catalog.drift.model import Premise, Verdict
from steward.policy.access import Access

MAX_VALUES_SHOWN = 3
_OF_PAIRS = ("matches", "unfit")
_FOLLOWS_FROM = {"one": "key", "text": "type"}


def may_name(premise: Premise, access: Access | None) -> bool:
    """Whether the reader sees all that the premise names. No access stands for the operator's."""
    if access is None:
        return True
    sees_tables = all(map(access.sees_table, premise.tables))
    return sees_tables and all(access.sees_column(*read) for read in premise.reads)


def may_count(premise: Premise, access: Access | None) -> bool:
    """Whether the reader could have counted the same rows, and read the same values."""
    if access is None:
        return True
    tables = [access.table(name) for name in premise.tables]
    return (
        all(table and not table.min_group_size for table in tables)
        and all(map(access.sees_all_rows, premise.tables))
        and all(access.sees_clear(*read) for read in premise.reads)
    )


def in_order(faults: Iterable[Verdict], access: Access | None) -> list[Verdict]:
    """Returns first those that the reader can be told of, less those that repeat another."""

    def rank(fault: Verdict) -> tuple[bool, bool, str]:
        premise = fault.premise
        return not may_name(premise, access), premise.kind in _FOLLOWS_FROM, premise.home

    found: dict[object, Verdict] = {}
    for fault in sorted(faults, key=rank):
        premise, kind = fault.premise, _FOLLOWS_FROM.get(fault.premise.kind, fault.premise.kind)
        about = premise.texts[0] if kind == "value" else premise.one if kind in _OF_PAIRS else ""
        found.setdefault((kind, premise.home, frozenset(premise.home_columns), about), fault)
    return list(found.values())


def cause_of(fault: Verdict, access: Access | None, language: Language = "en") -> str:
    """Returns what is wrong with the data, and how to mend it."""
    premise = fault.premise
    if not may_name(premise, access):
        return say("drift_hidden", language)
    comma, kind = say("comma", language), premise.kind
    is_open = may_count(premise, access)
    quoted = [f"'{text}'" for text in fault.shown[:MAX_VALUES_SHOWN]]
    parts = {
        "table": premise.home,
        "columns": comma.join(premise.home_columns),
        "many": premise.table,
        "one": premise.one,
        "form": premise.texts[0] if premise.texts else "",
        "values": comma.join(quoted),
        "bad": f"{fault.now.bad:,}",
        "total": f"{fault.now.total:,}",
    }
    name = f"type_{premise.texts[0]}" if kind == "type" else kind
    sentences = [say(f"drift_{name}", language, **parts)]
    if is_open and kind == "value":
        sentences.append(
            say(f"drift_value_{'gone' if fault.now.bad else 'split'}", language, **parts)
        )
        sentences += [say("drift_value_new", language, **parts)] if quoted else []
    elif is_open and fault.now.bad:
        counted = "values" if kind == "matches" else "cells" if kind == "text" else "rows"
        sentences.append(say(f"drift_count_{counted}", language, **parts))
    sentences.append(say(f"drift_fix_{kind}", language, **parts))
    if can_be_meant(premise):
        place = (
            premise.home if len(premise.home_columns) != 1 else f"{premise.home}.{parts['columns']}"
        )
        sentences.append(say("drift_if_meant", language, place=place))
    return say("gap", language).join(sentences)


def can_be_meant(premise: Premise) -> bool:
    """A join in use that repeats rows, or names what has gone, is wrong whatever was meant."""
    return premise.is_past or premise.kind not in ("one", "unfit")
