"""A statement that passed the guard."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from steward.policy.access import RowCondition, Treatment


class Scan(IntEnum):
    """Which cells of a result column are scanned for personal data."""

    NONE = 0
    SENTENCES = 1  # ordinary text: codes and labels are left alone
    ALL = 2  # prose


@dataclass(frozen=True)
class Governed:
    sql: str  # as proposed
    shown_sql: str  # with a stand-in for the mask key
    runnable_sql: str = field(repr=False)
    reads: Mapping[str, frozenset[str]]
    row_filters: Mapping[str, tuple[RowCondition, ...]]
    masks: Mapping[str, Treatment]
    notices: tuple[str, ...]
    reason: str  # the grants that allow it, for the audit log
    scans: tuple[Scan, ...]  # for each result column; empty when only the engine knows them
    widest_scan: Scan
