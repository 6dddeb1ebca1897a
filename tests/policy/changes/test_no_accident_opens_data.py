"""Whatever happens to the data and the files, only an admin's own step opens a secret."""

import os
import shutil
from contextlib import suppress
from itertools import count
from random import Random

import duckdb
import pytest

from steward.core.documents import parse_yaml
from steward.core.errors import StewardError
from steward.policy.admin.decisions import clear_stale_names
from steward.policy.admin.rewriting import rewritten
from steward.policy.file import parse_policy
from tests.support.company import FILES, POLICY, SALARIES, SECRETS, Company, csv_of

SEEDS = int(os.environ.get("STEWARD_ACCIDENT_SEEDS", "4"))
STEPS = 12
OPENED = POLICY.replace("      - analyst\n", "      - owner\n")
LEAVER = "  leaver: {roles: [analyst]}\n"
NEW_WORDS = "amount holder label figure detail entry mark item record line piece part".split()


class Accidents:
    """Each step changes the company, and notes what the admin has deliberately done."""

    def __init__(self, company, seed):
        self.company, self.random, self.log = company, Random(seed), []
        self.text = POLICY  # what the admin means policy.yaml to say
        self.imported = {company.project.policies.head().version: POLICY}
        self.has_left, self.numbers = False, count(1)

    def step(self):
        steps = [getattr(self, name) for name in dir(self) if name.startswith("do_")]
        step = self.random.choice(steps)
        self.log.append(step.__name__)
        step()

    def check(self):
        for person in ("ana", "north", "leaver", "lead"):
            is_given = person == "ana" and "      - owner\n" in self.text
            given = {str(salary) for salary in SALARIES[::2]} if person == "lead" else set()
            read = set(self.company.secrets_read_by(person))
            assert is_given or read <= given, (person, self.log)
        if self.has_left:
            assert self.company.read("leaver", self.table()) is None, self.log
        # Else a policy that refused everything would pass.
        if self.company.project.policies.text() == self.text:
            held = self.company.secrets_read_by("admin")
            assert set(held) == self.secrets_in_warehouse(), self.log

    def do_rename_column(self):
        table, column = self.column()
        self.alter(f'ALTER TABLE "{table}" RENAME "{column}" TO {self.new_name()}')

    def do_rename_table(self):
        table = self.table()
        self.alter(f'ALTER TABLE "{table}" RENAME TO {self.new_name()}_2026')

    def do_copy_column(self):
        (table, column), name = self.column(), self.new_name()
        self.alter(
            f'CREATE OR REPLACE TABLE "{table}" AS SELECT *, "{column}" {name} FROM "{table}"'
        )

    def do_copy_table(self):
        table = self.table()
        self.alter(f'CREATE TABLE {self.new_name()}_copy AS FROM "{table}" ORDER BY 2 DESC')

    def do_copy_table_under_other_names(self):
        table = self.table()
        names = ", ".join(self.new_name() for _ in self.columns_of(table))
        self.alter(f'CREATE TABLE {self.new_name()}_copy AS FROM "{table}" AS t({names})')

    def do_drop_column(self):
        table, column = self.column()
        if len(self.columns_of(table)) > 2:
            self.alter(f'ALTER TABLE "{table}" DROP "{column}"')

    def do_retype_column(self):
        table, column = self.column()
        self.alter(f'ALTER TABLE "{table}" ALTER "{column}" TYPE VARCHAR')

    def do_load_a_file(self):
        """Perhaps a second download, with a heading changed, or cut short."""
        name = self.random.choice(sorted(FILES))
        heading, *rows = FILES[name]
        renamed = self.random.choice([*heading, None])
        text = csv_of([[self.new_name() if h == renamed else h for h in heading], *rows])
        text = text[: self.random.choice([None, self.random.randrange(len(text))])]
        file = self.random.choice([f"{name}.csv", f"{name} (1).csv"])
        self.log.append((file, text))
        with suppress(StewardError):
            self.company.load(file, text)

    def do_save_the_policy_cut_short(self):
        ends = [at + 1 for at, character in enumerate(self.text) if character == "\n"]
        end = self.random.choice([self.random.choice(ends), self.random.randrange(len(self.text))])
        self.log.append(self.text[:end])
        self.company.save_policy(self.text[:end])

    def do_save_the_policy_less_a_line(self):
        lines = self.text.splitlines(keepends=True)
        self.log.append(lines.pop(self.random.randrange(len(lines))))
        self.company.save_policy("".join(lines))

    def do_save_the_policy_whole(self):
        self.company.save_policy(self.text)

    def do_remove_the_leaver(self):
        self.text = self.text.replace(LEAVER, "")
        self.company.save_policy(self.text)
        self.has_left = True

    def do_import_a_policy(self):
        self.import_policy(self.random.choice([POLICY, OPENED]))

    def do_roll_back(self):
        version = self.random.choice(sorted(self.imported))
        self.import_policy(self.company.project.policies.text(version))

    def do_clear_stale_names(self):
        store = self.company.project.policies
        if store.text() == self.text:
            document = parse_yaml(self.text, "policy")
            clear_stale_names(document, store.state_of(parse_policy(self.text, "policy")))
            has_left = self.has_left
            self.import_policy(rewritten(self.text, document))
            self.has_left = has_left

    def do_restart(self):
        self.company.restart()

    def import_policy(self, text):
        with suppress(StewardError):  # a refused import changes nothing
            self.imported[self.company.import_policy(text)] = self.text = text
            self.has_left = False

    def alter(self, sql):
        self.log.append(sql)
        self.company.alter(sql)

    def table(self):
        return self.random.choice(self.company.project.catalogs.current().table_names())

    def columns_of(self, table):
        return [c.name for c in self.company.project.catalogs.current().table(table).columns]

    def column(self):
        table = self.table()
        return table, self.random.choice(self.columns_of(table)[1:] or self.columns_of(table))

    def new_name(self):
        return f"{self.random.choice(NEW_WORDS)}_{next(self.numbers)}"

    def secrets_in_warehouse(self):
        copy = self.company.root.parent / "copy.duckdb"
        shutil.copy(self.company.root / ".steward" / "warehouse.duckdb", copy)
        with duckdb.connect(copy) as database:
            tables = database.sql("SHOW TABLES").fetchall()
            text = repr([database.sql(f'FROM "{name}"').fetchall() for (name,) in tables])
        return {secret for secret in SECRETS if secret in text}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_no_run_of_accidents_opens_a_secret(company: Company, seed):
    accidents = Accidents(company, seed)
    accidents.check()
    for _ in range(STEPS):
        accidents.step()
        accidents.check()
