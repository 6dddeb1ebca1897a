"""Reads one person from one record."""

import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from steward.policy.definitions import Person
from steward.policy.directory.headings import EMAIL_IDS, Headings, plain
from steward.policy.directory.listing import Cell, cell_of

_YES = set("true t yes y 1 wahr vrai verdadero verdadeiro 是".split())
_NO = set("false f no n 0 falsch faux falso 否".split())
# Okta keeps someone who is resetting a password apart from the active; they have not left.
_PRESENT = set("active enabled current employed provisioned recovery passwordexpired 在职".split())
_GONE = set(
    "inactive disabled suspended deprovisioned deactivated terminated deleted archived left "
    "staged lockedout blocked 离职".split()
)
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")
_DISTINGUISHED_NAME = re.compile(r"(?i)(?:cn|ou)=.*,\s*dc=")


class BadCell(Exception):
    """The caller adds the place."""


@dataclass(frozen=True)
class RecordReader:
    headings: Headings
    separator: str | None
    single: set[str]  # attributes that conditions use as one value, so their cells are not split

    def person(self, record: Mapping[str, Cell]) -> Person | None:
        at, id_ = self.headings, record.get(self.headings.id, "")
        if not isinstance(id_, str):
            raise BadCell(f"{at.id} holds a list. Name another column in directory.id.")
        if not id_ or (plain(at.id) in EMAIL_IDS and not re.fullmatch(r"\S+@\S+", id_)):
            return None  # a total, a footnote, or an account with no mailbox
        states = [_is_present(record, h) for h in at.active]
        states += [_is_present(record, h, inverse=True) for h in at.inactive]
        attributes = {
            name: self._values(record, heading, split=name not in self.single)
            for name, heading in at.attributes.items()
        }
        return Person(
            id=id_,
            aliases=tuple(id_ for h in at.aliases for id_ in self._values(record, h)),
            groups=tuple(group for h in at.groups for group in self._values(record, h)),
            attributes={name: values for name, values in attributes.items() if values},
            left=not all(states),
        )

    def _values(
        self, record: Mapping[str, Cell], heading: str, *, split: bool = True
    ) -> tuple[str, ...]:
        cell = record.get(heading, "")
        if isinstance(cell, str) and cell.startswith("["):  # an array, as Snowflake returns one
            with suppress(ValueError, RecursionError):
                cell = cell_of(json.loads(cell))
        if isinstance(cell, str):
            cell = self._split(cell, heading) if split else (cell,)
        values = (unicodedata.normalize("NFC", value.strip()) for value in cell)
        return tuple(value for value in values if value and not _SPREADSHEET_ERROR.fullmatch(value))

    def _split(self, cell: str, heading: str) -> tuple[str, ...]:
        parts = cell.split(self.separator) if self.separator else re.split(r"[;|\n]", cell)
        # Splitting "Finance, former" would make a member of Finance.
        doubtful = len(parts) == 1 and "," in cell and not _DISTINGUISHED_NAME.match(cell)
        if doubtful and not self.separator:
            raise BadCell(
                f"{heading} is {cell[:60]!r}, which may be one value or several. In the "
                "policy, set directory.separator to ',' if commas part values, else to ';'."
            )
        return tuple(parts)


def _is_present(record: Mapping[str, Cell], heading: str, *, inverse: bool = False) -> bool:
    word = plain(str(record.get(heading, "")))
    if word in _YES | _NO or (inverse and not word):
        return (word in _YES) != inverse
    if word in _PRESENT | _GONE:
        return word in _PRESENT
    raise BadCell(
        f"{heading} is {record.get(heading, '')!r:.60}, which does not say whether the person is "
        "active. Write true or false, or name another column in directory.active."
    )
