"""From a directory's records to people."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from steward.core.errors import ConfigError, did_you_mean
from steward.policy.conditions.template import parse_condition
from steward.policy.definitions import Person, group_key, id_key
from steward.policy.directory.headings import Headings, find_headings
from steward.policy.directory.listing import Listing
from steward.policy.directory.record import BadCell, RecordReader
from steward.policy.file import PolicyFile
from steward.policy.validation import RESERVED_PREFIXES

MAX_ID_CHARACTERS = 500

_REFORMATTED_NUMBER = re.compile(r"-?\d{1,3}(?:[,. '\u202f]\d{3})+|-?\d(?:[.,]\d+)?[eE]\+\d+")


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
    reader = RecordReader(headings, policy.directory.separator, single=wanted - lists)
    people: dict[str, Person] = {}
    skipped = []
    for place, record in listing.records:
        try:
            person = reader.person(record)
        except BadCell as error:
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
    warnings = [*_empty_groups(people.values(), policy), *_reformatted(people.values())]
    if skipped:
        warnings.append(f"Skipped {len(skipped):,} with no usable id, the first at {skipped[0]}.")
    return Roll(list(people.values()), headings, warnings)


def _reformatted(people: Iterable[Person]) -> Iterator[str]:
    examples = {
        name: value
        for person in people
        for name, values in person.attributes.items()
        for value in filter(_REFORMATTED_NUMBER.fullmatch, values)
    }
    for name, value in examples.items():
        yield (
            f":{name} has values such as '{value}', which are used as they are written. If a "
            "spreadsheet reformatted them, export that column as text."
        )


def _empty_groups(people: Iterable[Person], policy: PolicyFile) -> Iterator[str]:
    listed = {group_key(group): group for person in people for group in person.groups}
    others = [listed[key] for key in listed.keys() - set(map(group_key, policy.groups))]
    for name in policy.groups:
        if group_key(name) not in listed:
            yield f"Nobody is in the policy's group '{name}'.{did_you_mean(name, others)}"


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
