"""Random policies over any tables. `random` is a seeded Random, or Hypothesis's."""

TEXT_MASKS = ["domain", "last4", "hash", "redact"]
EVERYTHING = {"grants": [{"tables": ["*"], "pii": "clear"}]}


def random_policy(random, tables, people, masked_share=0.15, compared=()):
    """`admin` sees everything; each of `person0`, `person1`… has roles of their own.

    A `compared` number or date is never turned into text. DuckDB would cast it back row by row,
    and whether a plan reaches the first row that fails is left to the engine, on the copy too.
    """
    policy = {"roles": {"owner": EVERYTHING}, "users": {"admin": {"roles": ["owner"]}}}
    for number in range(people):
        attributes, own, inherited = {}, [], []
        for table in tables:
            for _ in range(random.choices([1, 2, 3, 0], [60, 30, 8, 2])[0]):
                grant = _grant(random, table, tables, attributes, masked_share, compared)
                random.choice([own, inherited]).append(grant)
        role = {"inherits": [f"base{number}"], "grants": own}
        if random.random() > 0.6:
            table = random.choice(tables)
            role["deny"] = [
                {"tables": [table.name], "columns": [random.choice(table.columns).name]}
            ]
        policy["roles"] |= {f"base{number}": {"grants": inherited}, f"role{number}": role}
        policy["users"][f"person{number}"] = {"roles": [f"role{number}"], "attributes": attributes}
    return policy


def _grant(random, table, tables, attributes, masked_share, compared):
    grant = {"tables": [table.name], "pii": random.choice(["masked", "clear"]), "columns": {}}
    for column in table.columns:
        if random.random() > 1 - masked_share:
            masks = ["nullify", "hidden"] + ["year", "year"] * (kind(column) == "time")
            if kind(column) == "text" or column.name not in compared:
                masks += TEXT_MASKS
            grant["columns"][column.name] = random.choice(masks)
    if table.rows and random.random() > 0.3:
        grant["rows"] = _condition(random, table, tables, attributes)
    return grant


def _condition(random, table, tables, attributes):
    column = random.choice(table.columns)
    test = _test(random, table, column, attributes)
    shape = random.choices(["plain", "or", "in", "exists", "missing"], [55, 15, 15, 12, 3])[0]
    if shape == "or":
        return f"{test} OR {_test(random, table, random.choice(table.columns), attributes)}"
    if shape == "missing":
        return f'{test} OR "{column.name}" NOT IN :never_set'
    partners = [
        (other, partner)
        for other in tables
        for partner in other.columns
        if other.rows and partner.type == column.type and _overlap(table, column, other, partner)
    ]
    if shape == "plain" or not partners:
        return test
    other, partner = random.choice(partners)
    inner = _test(random, other, random.choice(other.columns), attributes, "other.")
    source = f'"{other.path[-2]}"."{other.path[-1]}" AS other'
    if shape == "in":
        return f'"{column.name}" IN (SELECT other."{partner.name}" FROM {source} WHERE {inner})'
    own = f'"{table.path[-1]}"."{column.name}"'
    return f'EXISTS (SELECT 1 FROM {source} WHERE other."{partner.name}" = {own} AND ({inner}))'


def _test(random, table, column, attributes, qualifier=""):
    """True for most rows, so that joins of several filtered tables still give some."""
    name, values = f'{qualifier}"{column.name}"', _values(table, column)
    if len(values) < 2 or kind(column) == "other":
        return f"{name} IS NOT NULL"
    attribute = f"a{len(attributes)}"
    shape = random.choice(["in", "not in", "from"])
    if shape == "from":
        attributes[attribute] = values[random.randint(1, max(1, len(values) // 4))]
        return f"{name} >= :{attribute}"
    few = random.sample(values, min(max(1, len(values) // 5), 20))
    if shape == "in" and len(values) <= 40:
        attributes[attribute] = [value for value in values if value not in few]
        return f"{name} IN :{attribute}"
    attributes[attribute] = few
    return f"{name} NOT IN :{attribute} OR {name} IS NULL"


def _values(table, column):
    place = table.columns.index(column)
    cells = {row[place] for row in table.rows[:200]} - {None, ""}
    convert = {"integer": int, "decimal": float}.get(kind(column), str)
    return sorted(map(convert, cells))


def _overlap(table, column, other, partner):
    return kind(column) != "other" and set(_values(table, column)) & set(_values(other, partner))


def kind(column):
    starts = {
        "integer": ("int", "bigint", "smallint"),
        "decimal": ("decimal", "numeric", "double"),
        "text": ("text", "varchar", "character"),
        "time": ("date", "timestamp"),
    }
    name = "" if "[" in column.type else column.type.lower()
    return next((kind for kind, start in starts.items() if name.startswith(start)), "other")
