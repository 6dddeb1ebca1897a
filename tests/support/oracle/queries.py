"""Random queries over the shop's tables. `random` is a seeded Random, or Hypothesis's."""

from itertools import count

# Numbers, then text. A mask may turn any column but those in COMPARED into text.
COLUMNS = {
    "customers": (["id"], ["name", "state", "email", "phone", "tax_id", "born"]),
    "orders": (["id", "customer_id"], ["status", "coupon", "placed", "amount"]),
    "staff": (["id", "boss_id"], ["name", "team", "email", "salary"]),
    "hr.staff": (["id"], ["grade"]),
}
COMPARED = {"id", "customer_id", "boss_id"}
JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]
# Few names, and some are tables', so that scopes shadow each other.
CTE_NAMES = ["t", "orders", "staff", "customers"]


class Queries:
    """Each query has a number column `id` and a text column `name`."""

    def __init__(self, random):
        self._random = random
        self._aliases = count()

    def query(self, depth=2, ctes=(), outer=()):
        shape = self._random.choice(["select", "select", "with", "union"]) if depth else "select"
        if shape == "with":
            name = self._random.choice(CTE_NAMES)
            body, rest = self.query(depth - 1, ctes), self._select(depth - 1, (*ctes, name), outer)
            return f"WITH {name} AS ({body}) {rest}"
        if shape == "union":
            operator = self._random.choice(["UNION", "UNION ALL", "EXCEPT", "INTERSECT"])
            left, right = (self._select(depth - 1, ctes, outer) for _ in range(2))
            return f"{left} {operator} {right}"
        return self._select(depth, ctes, outer)

    def _select(self, depth, ctes, outer):
        choice = self._random.choice
        text, source = self._source(depth, ctes)
        own = [source]
        for _ in range(choice([0, 0, 1, 2])):
            joined, source = self._source(depth, ctes)
            on = f"{self._number(own)} = {self._number([source])}"
            text += f" {choice(JOINS)} {joined} ON {on}"
            own.append(source)
        if choice([False, True]):
            text += f" WHERE {self._test(depth, ctes, own, outer)}"
        number, name = self._number(own), self._text(own)
        shape = choice(["plain", "plain", "distinct", "group", "window", "scalar"])
        if shape == "group":
            number, text = f"{choice(['count', 'max'])}({number})", f"{text} GROUP BY 2"
        if shape == "window":
            number = f"count({number}) OVER (PARTITION BY {self._text(own)})"
        if shape == "scalar" and depth:
            number = f"(SELECT max(id) FROM ({self.query(depth - 1, ctes, own)}) AS s)"
        select = "SELECT DISTINCT" if shape == "distinct" else "SELECT"
        return f"{select} {number} AS id, {name} AS name FROM {text}"

    def _source(self, depth, ctes):
        alias = f"a{next(self._aliases)}"
        name = self._random.choice([*COLUMNS, *ctes, *["subquery"] * bool(depth)])
        if name == "subquery":
            return f"({self.query(depth - 1, ctes)}) AS {alias}", (alias, ["id"], ["name"])
        if name in ctes:
            return f"{name} AS {alias}", (alias, ["id"], ["name"])
        starred = self._random.choice([name, name, f"(SELECT * FROM {name})"])
        return f"{starred} AS {alias}", (alias, *COLUMNS[name])

    def _number(self, sources):
        alias, numbers, _ = self._random.choice(sources)
        # The cast fails only on the values that the converse test hides in the warehouse.
        form = self._random.choice(["{}", "{}", "{} % 10", "CAST({} AS SMALLINT)"])
        return form.format(f"{alias}.{self._random.choice(numbers)}")

    def _text(self, sources):
        alias, _, texts = self._random.choice(sources)
        form = self._random.choice(["{}", "{}", "lower({})", "coalesce({}, '?')"])
        return form.format(f"CAST({alias}.{self._random.choice(texts)} AS TEXT)")

    def _test(self, depth, ctes, own, outer):
        choice = self._random.choice
        number, text = self._number(own), self._text(own)
        tests = [
            f"{number} {choice(['<', '>=', '<>'])} {choice([2, 3, 12])}",
            f"{text} {choice(['IS NULL', 'IS NOT NULL', *_TEXT_TESTS])}",
            f"{number} {choice(['=', '<='])} {self._number([*outer, *own])}",
        ]
        shape = choice(["one", "one", "AND", "OR", "IN", "NOT IN", "EXISTS", "NOT EXISTS"])
        if shape in ("AND", "OR"):
            return f"{choice(tests)} {shape} {choice(tests)}"
        if shape == "one" or not depth:
            return choice(tests)
        inner = self.query(depth - 1, ctes, own)
        if "IN" in shape:
            return f"{number} {shape} (SELECT id FROM ({inner}) AS s)"
        return f"{shape} ({inner})"


_TEXT_TESTS = ["LIKE '%a%'", "<> 'BA'", "> '5'", "NOT IN ('T1', 'paid', '***')"]
