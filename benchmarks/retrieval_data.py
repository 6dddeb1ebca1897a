"""A large company's warehouse, generated, with the Spider databases as ten more schemas.

Each business unit runs its own copy of several domains, in its own naming style, with staging
copies, roll-ups and leftovers. So most tables have dozens of near namesakes.
"""

import json
import random
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from faker import Faker
from inflection import camelize, pluralize

from steward.warehouse.schema import ColumnSchema, TableSchema

DOMAINS = yaml.safe_load(Path(__file__).with_name("retrieval_domains.yaml").read_text("utf-8"))
MARKETS = "us uk de fr es it nl se pl br mx ca au jp kr sg za ae emea apac latam global".split()
BRANDS = "core labs direct partner legacy north atlas nova orbit summit".split()
COMMON = "created_at updated_at created_by source_system batch_id is_deleted notes status".split()
COPIES = ("stg_{}", "raw_{}", "{}_history", "{}_snapshot", "{}_backup", "tmp_{}", "{}_v2", "v_{}")
NUMBERS = re.compile(r"_id$|^id$|year|age$|count|amount|price|cost|total|capacity|rate|score")
DESCRIBED, USED, WITH_VALUES = 0.3, 0.05, 0.2  # shares of the generated tables


@dataclass
class Warehouse:
    tables: list[TableSchema] = field(default_factory=list)
    joins: list[dict[str, str]] = field(default_factory=list)
    values: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def add(self, schema: str, name: str, columns: list[str], comment: str = "") -> str:
        typed = tuple(ColumnSchema(column, _type_of(column)) for column in dict.fromkeys(columns))
        self.tables.append(TableSchema(f"{schema}.{name}", (schema, name), typed, False, comment))
        return self.tables[-1].name


def _type_of(column: str) -> str:
    if re.search(r"date$|_at$|At$", column, re.IGNORECASE):
        return "DATE"
    return "BIGINT" if NUMBERS.search(column.lower()) else "VARCHAR"


def add_spider(warehouse: Warehouse, folder: Path) -> None:
    """As `init` would find them: names, declared keys and text values, and no descriptions."""
    for database in json.loads((folder / "tables.json").read_text("utf-8")):
        schema, columns = database["db_id"], database["column_names_original"]
        names = database["table_names_original"]
        path = (folder / "database" / f"{schema}.sqlite").resolve()
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            for at, name in enumerate(names):
                if name.startswith("sqlite_"):
                    continue
                own = [column for owner, column in columns if owner == at]
                table = warehouse.add(schema, name, own)
                for column in own:
                    rows = db.execute(f'SELECT DISTINCT "{column}" FROM "{name}"')
                    warehouse.values[table, column] = [v for (v,) in rows if isinstance(v, str)]
        for ends in database["foreign_keys"]:
            many, one = (f"{schema}.{names[columns[at][0]]}.{columns[at][1]}" for at in ends)
            warehouse.joins.append({"many": many, "one": one})


def add_generated(warehouse: Warehouse, count: int, seed: int) -> None:
    rng, fake = random.Random(seed), Faker()
    fake.seed_instance(seed)
    makers = {"country": fake.country, "city": fake.city, "language": fake.language_name}
    makers |= {"name": fake.name, "status": lambda: rng.choice(["active", "closed", "pending"])}
    units = [f"{brand}_{market}" for brand in BRANDS for market in MARKETS]
    schemas = [(unit, domain) for unit in units for domain in DOMAINS]
    rng.shuffle(schemas)
    first = len(warehouse.tables)
    for unit, domain in schemas:
        if len(warehouse.tables) - first >= count:
            break
        _add_schema(warehouse, f"{unit}_{domain}", DOMAINS[domain], rng)
    for table in warehouse.tables[first:]:
        for column in table.columns if rng.random() < WITH_VALUES else ():
            if maker := makers.get(column.name.lower()):
                warehouse.values[table.name, column.name] = [maker() for _ in range(12)]


def _add_schema(into: Warehouse, schema: str, domain: dict[str, str], rng: random.Random) -> None:
    spell = rng.choice([str, str, str, camelize, str.upper])
    number = rng.choice([str, pluralize, pluralize])
    prefix = rng.choice(["", "", "", "dim_", "tbl_"])

    def add(name: str, columns: list[str], comment: str) -> str:
        comment = comment.replace("_", " ") if rng.random() < DESCRIBED else ""
        return into.add(schema, spell(name), [*map(spell, columns)], comment)

    for entity, written in domain.items():
        parents = [word[1:] for word in written.split() if word[0] == ">"]
        own = [word for word in written.split() if word[0] != ">" and rng.random() < 0.9]
        own = [f"{entity}_{word}" if rng.random() < 0.15 else word for word in own]
        columns = [f"{entity}_id", *own, *(f"{parent}_id" for parent in parents)]
        columns += rng.sample(COMMON, rng.randint(1, 6))
        table = add(prefix + number(entity), columns, f"One row for each {entity}.")
        for parent in parents:
            key, one = spell(f"{parent}_id"), spell(prefix + number(parent))
            into.joins.append({"many": f"{table}.{key}", "one": f"{schema}.{one}.{key}"})
        for copy in rng.sample(COPIES, rng.randint(1, 4)):
            loaded = [*columns, "loaded_at", "row_hash"]
            add(copy.format(number(entity)), loaded, f"A copy of {pluralize(entity)} as loaded.")
        for by in rng.sample(own, min(len(own), rng.randint(1, 4))):
            grain = rng.choice(["daily", "weekly", "monthly", "summary"])
            sums = [f"{rng.choice(['total', 'avg', 'max'])}_{word}" for word in own if word != by]
            rolled = ["report_date", by, f"{entity}_count", *sums, "updated_at"]
            add(f"{entity}_by_{by}_{grain}", rolled, f"Number of {pluralize(entity)} by {by}.")


def history(warehouse: Warehouse, asked: set[str], seed: int) -> dict[str, dict[str, float]]:
    """One table in twenty is in use, as are those of the `asked` schemas, all drawn alike."""
    rng = random.Random(seed)
    return {
        table.name: {"usage": int(rng.lognormvariate(4, 1.5)), "trust": rng.uniform(0.2, 1)}
        for table in warehouse.tables
        if rng.random() < USED or table.path[0] in asked
    }
