"""A small company whose warehouse changes, with secrets planted where the policy restricts it."""

import duckdb

from steward.bot.service.activation import activate
from steward.bot.service.ingest import ingest
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.policy.request import Refused, Request

NAMES = "Anna Bauer,Carlos Duarte,Emma Fischer,Grace Hughes,Ivan Jansen,Karen Lopez".split(",")
SALARIES = [731_402, 518_977, 402_263, 864_119, 655_830, 297_541]
PAYOUTS = ["zq-lark", "zq-wren", "zq-kite", "zq-heron", "zq-crane", "zq-robin"]
SOUTHERN_DEALS = ["south-deal-b", "south-deal-d", "south-deal-f"]
SECRETS = [*NAMES, *map(str, SALARIES), *PAYOUTS, *SOUTHERN_DEALS]

FILES = {
    "staff": [("id", "team", "salary")]
    + [(n + 1, ("ops", "web")[n % 2], salary) for n, salary in enumerate(SALARIES)],
    "customers": [("id", "name", "tier")]
    + [(n + 1, name, ("gold", "gold", "basic")[n % 3]) for n, name in enumerate(NAMES)],
    "payroll": [("slip_id", "payout", "cycle")]
    + [(n + 1, payout, ("weekly", "monthly")[n // 4]) for n, payout in enumerate(PAYOUTS)],
    "deals": [("deal_id", "region", "title")]
    + [
        (n + 1, region, f"{region.lower()}-deal-{'abcdef'[n]}")
        for n, region in enumerate(["North", "South"] * 3)
    ],
}
POLICY = """\
# The leaver is to be removed.
users:
  admin: {roles: [owner], duties: [admin]}
  leaver: {roles: [analyst]}
  ana:
    roles:
      - analyst
  lead: {roles: [team_lead]}
  north:
    attributes:
      regions: [North]
    roles: [regional]
roles:
  owner:
    grants: [{tables: ["*"], pii: clear}]
  team_lead:
    grants:
      - {tables: [staff], columns: {salary: nullify}}
      - {tables: [staff], rows: team = 'ops'}
  analyst:
    grants:
      - tables: ["*"]
        columns:
          salary: hidden
    deny:
      - tables: [payroll]
      - tables: [deals]
  regional:
    grants:
      - tables: ["*_copy", "*_2026"]
      - tables: [deals]
        rows: region IN :regions
"""


def csv_of(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


class Company:
    def __init__(self, root):
        self.root, self._project = root, None

    @classmethod
    def found(cls, folder):
        (folder / "data").mkdir()
        for name, rows in FILES.items():
            (folder / "data" / f"{name}.csv").write_text(csv_of(rows))
        init_project(folder / "project", folder / "data")
        company = cls(folder / "project")
        company.import_policy(POLICY)
        company.restart()
        return company

    @property
    def project(self):
        self._project = self._project or Project(self.root)
        return self._project

    def restart(self):
        if self._project:
            self._project.__exit__()
        self._project = None

    def alter(self, sql):
        """Changes the warehouse, as its owner would, and ingests it. Returns ingest's warnings."""
        self.restart()
        with duckdb.connect(self.root / ".steward" / "warehouse.duckdb") as database:
            database.execute(sql)
        return ingest(self.root).warnings

    def load(self, name, text):
        self.restart()
        path = self.root.parent / name
        path.write_text(text)
        return ingest(self.root, path).warnings

    def import_policy(self, text):
        return activate(self.project, text, "policy.yaml", "operator:test", "")[0]

    def save_policy(self, text):
        """Saves policy.yaml as an editor would, and returns the warnings of the next command."""
        self.project.policy_file.write_text(text)
        return self.project.refresh()

    def read(self, person, table):
        """Each column that the person gets of the table with its values, or None if refused."""
        try:
            found = self.project.gateway.run(f'SELECT * FROM "{table}"', Request(person))
        except Refused:
            return None
        return {name: [row[at] for row in found.rows] for at, name in enumerate(found.columns)}

    def secrets_read_by(self, person):
        self.project.refresh()
        tables = self.project.catalogs.current().table_names()
        text = repr([self.read(person, table) for table in tables]).lower()
        return [secret for secret in SECRETS if secret.lower() in text]
