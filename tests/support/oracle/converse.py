"""Another warehouse that gives a person the very same copy."""

from dataclasses import replace

from steward.policy.oracle.compare import same_bag
from steward.policy.request import Result
from tests.support.oracle.policies import kind

# Values on which casts, divisions and sums fail.
POISON = {"text": ["not a number", "0"], "integer": ["0", "2147483647"], "decimal": ["0"]}
ATTEMPTS = 2  # on each table


def with_other_secrets(world, person, random):
    """Changes hidden rows and cells. A change is undone if a condition carried it into the copy."""
    rules = world.people[person]
    wanted = world.copier.copy_for(rules)
    tables = list(world.tables)
    for place in list(range(len(tables))) * ATTEMPTS:
        treatments = world.copier_of(tables).treatments(tables[place], rules)
        changed = [
            *tables[:place],
            _changed(tables[place], treatments, random),
            *tables[place + 1 :],
        ]
        if changed != tables and world.copier_of(changed).copy_for(rules) == wanted:
            tables = changed
    return tables


def same_reply(one, other):
    """Leaves aside the order of rows, which the comparison with the copy checks."""
    if isinstance(one, Result) and isinstance(other, Result):
        same_rest = replace(one, rows=(), audit_id=0) == replace(other, rows=(), audit_id=0)
        return same_rest and same_bag(one.rows, other.rows)
    if isinstance(one, Result) or type(one) is not type(other):
        return False
    return str(one).split(" An operator")[0] == str(other).split(" An operator")[0]


def _changed(table, treatments, random):
    chosen = {place for place in range(len(table.columns)) if random.random() < 0.4}

    def altered(row, hidden):
        return tuple(
            _other(table, place, random) if place in chosen and hidden(place, cell) else cell
            for place, cell in enumerate(row)
        )

    rows = []
    for row, how in zip(table.rows, treatments, strict=True):
        if how is None:
            rows += [altered(row, lambda *_: True) for _ in range(random.choice([0, 1, 1, 2]))]
        else:
            rows.append(altered(row, lambda place, _, how=how: how[place] in ("hidden", "nullify")))
    return replace(table, rows=tuple(rows))


def _other(table, place, random):
    seen = random.choice(table.rows)[place]
    return random.choice([seen, None, *POISON.get(kind(table.columns[place]), ())])
