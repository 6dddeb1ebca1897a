"""From a directory's records to people."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from steward.core.errors import ConfigError, did_you_mean
from steward.policy.conditions.template import parse_condition
from steward.policy.definitions import Person, group_key, id_key
from steward.policy.directory.headings import EMAIL_IDS, Headings, find_headings, plain
from steward.policy.directory.listing import Cell, Listing, cell_of
from steward.policy.file import PolicyFile
from steward.policy.validation import RESERVED_PREFIXES

MAX_ID_CHARACTERS = 500

_YES = set("true t yes y 1 wahr vrai verdadero verdadeiro 是".split())
_NO = set("false f no n 0 falsch faux falso 否".split())
# Okta keeps someone who is resetting a password apart from the active; they have not left.
_PRESENT = set("active enabled current employed provisioned recovery passwordexpired 在职".split())
_GONE = set(
    "inactive disabled suspended deprovisioned deactivated terminated deleted archived left "
    "staged lockedout blocked 离职".split()
)
_DISTINGUISHED_NAME = re.compile(r"(?i)(?:cn|ou)=.*,\s*dc=")


class _BadCell(Exception):
    """The caller adds the place."""


@dataclass(frozen=True)
class Roll:
    people: list[Person]
    headings: Headings
    warnings: list[str]


def read_people(listing: Listing, policy: PolicyFile, dialect: str) -> Roll:
    texts = {grant.rows for role in policy.roles.values() for grant in role.grants if grant.rows}
    templates = [parse_condition(text, dialect) for text in texts]
    wanted = {name for template in templates for name in template.names} - {"user"}
    lists = {name for template in templates for name in template.names - template.single}
    headings = find_headings(listing, policy.directory, sorted(wanted))
    reader = _Reader(headings, policy.directory.separator, single=wanted - lists)
    people: dict[str, Person] = {}
    skipped = []
    for place, record in listing.records:
        try:
            person = reader.person(record)
        except _BadCell as error:
            raise ConfigError(f"{listing.source}, {place}: {error}") from error
        if person is None:
            skipped.append(place)
        else:
            people[id_key(person.id)] = _merged(people.get(id_key(person.id), person), person)
    if not people:
        raise ConfigError(
            f"{listing.source} lists nobody, so all would lose access. Export it again."
        )
    _check_ids(people.values(), listing.source)
    warnings = list(_empty_groups(people.values(), policy))
    if skipped:
        warnings.append(f"Skipped {len(skipped):,} with no usable id, the first at {skipped[0]}.")
    return Roll(list(people.values()), headings, warnings)


def _empty_groups(people: Iterable[Person], policy: PolicyFile) -> Iterator[str]:
    listed = {group_key(group): group for person in people for group in person.groups}
    others = [listed[key] for key in listed.keys() - set(map(group_key, policy.groups))]
    for name in policy.groups:
        if group_key(name) not in listed:
            yield f"Nobody is in the policy's group '{name}'.{did_you_mean(name, others)}"


@dataclass(frozen=True)
class _Reader:
    headings: Headings
    separator: str | None
    single: set[str]  # attributes that conditions use as one value, so their cells are not split

    def person(self, record: Mapping[str, Cell]) -> Person | None:
        at, id_ = self.headings, record.get(self.headings.id, "")
        if not isinstance(id_, str):
            raise _BadCell(f"{at.id} holds a list. Name another column in directory.id.")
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
        return tuple(value for value in values if value)

    def _split(self, cell: str, heading: str) -> tuple[str, ...]:
        parts = cell.split(self.separator) if self.separator else re.split(r"[;|\n]", cell)
        # Splitting "Finance, former" would make a member of Finance.
        doubtful = len(parts) == 1 and "," in cell and not _DISTINGUISHED_NAME.match(cell)
        if doubtful and not self.separator:
            raise _BadCell(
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
    raise _BadCell(
        f"{heading} is {record.get(heading, '')!r:.60}, which does not say whether the person is "
        "active. Write true or false, or name another column in directory.active."
    )


def _merged(first: Person, second: Person) -> Person:
    """Some exports have a row for each membership."""

    def union(*lists: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({item for items in lists for item in items}))

    return Person(
        id=first.id,
        aliases=union(first.aliases, second.aliases),
        groups=union(first.groups, second.groups),
        attributes={
            name: union(first.attributes.get(name, ()), second.attributes.get(name, ()))
            for name in first.attributes | second.attributes
        },
        left=first.left or second.left,
    )


def _check_ids(people: Iterable[Person], source: str) -> None:
    owners: dict[str, str] = {}
    for person in people:
        for id_ in person.ids:
            odd = len(id_) > MAX_ID_CHARACTERS or not id_.isprintable()
            if odd or id_.lower().startswith(RESERVED_PREFIXES):
                raise ConfigError(f"{source}: {id_[:60]!r} cannot be an id. Correct it.")
            if (owner := owners.setdefault(id_key(id_), person.id)) != person.id:
                raise ConfigError(
                    f"{source}: '{id_}' names both {owner} and {person.id}. Give it to one."
                )
