"""Makes the stored directory match a complete list of people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from steward.audit.entry import Entry
from steward.audit.log import store_errors
from steward.core.state import exclusive
from steward.policy import versions
from steward.policy.definitions import PERSON, Key, Person, id_key, person_entries
from steward.policy.directory.past import keep_past
from steward.policy.passes import ending_passes_of_removed
from steward.policy.store import LOCK, PolicyStore


@dataclass(frozen=True)
class Movement:
    joined: list[str]
    changed: list[str]
    left: list[str]


def next_entries(stored: Mapping[Key, str], people: Sequence[Person]) -> dict[Key, str]:
    """Whoever is no longer listed stays, marked, so that `users` cannot let them in."""
    listed = dict(person_entries(_without_details(p) if p.left else p for p in people))
    gone = (p for p in _people(stored).values() if (PERSON, id_key(p.id)) not in listed)
    return dict(person_entries(map(_without_details, gone))) | listed


def movement(before: Mapping[Key, str], after: Mapping[Key, str]) -> Movement:
    old, new = _people(before), _people(after)
    was_in, is_in = ({key for key, p in people.items() if not p.left} for people in (old, new))
    return Movement(
        joined=sorted(new[key].id for key in is_in - was_in),
        changed=sorted(new[key].id for key in is_in & was_in if new[key] != old[key]),
        left=sorted(p.id for key, p in new.items() if p.left and (key in was_in or key not in old)),
    )


def stored_entries(store: PolicyStore) -> dict[Key, str]:
    with store_errors("read"), store.state.connect() as connection:
        return versions.read_entries(connection, people=True)


def sync_people(store: PolicyStore, people: Sequence[Person], source: str, author: str) -> Movement:
    with store_errors("written"), exclusive(store.state, LOCK) as connection:
        before = versions.read_entries(connection, people=True)
        after = next_entries(before, people)
        moved = movement(before, after)
        if after != before:
            with ending_passes_of_removed(connection, store.audit, author):
                versions.replace_entries(connection, after.items(), people=True)
            keep_past(connection, before, after)
            lists = vars(moved)
            entry = Entry(
                "policy_change",
                author,
                policy_version=versions.read_head(connection).version,
                details={"directory": source, **{key: len(ids) for key, ids in lists.items()}},
                note="\n".join(f"{key}: {', '.join(ids)}" for key, ids in lists.items() if ids),
            )
            store.audit.append(entry, connection)
    return moved


def _people(entries: Mapping[Key, str]) -> dict[str, Person]:
    people = map(Person.model_validate_json, set(entries.values()))
    return {id_key(person.id): person for person in people}


def _without_details(person: Person) -> Person:
    return Person(id=person.id, aliases=person.aliases, left=True)
