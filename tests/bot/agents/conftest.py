import shutil
from contextlib import ExitStack

import pytest

from steward.bot.service.project import Project
from tests.support.agents import connected, http_client
from tests.support.console import Console, serving
from tests.support.projects import make_project

# Whatever has "zq" in it is hidden from `east`.
TABLES = """
CREATE TABLE loans AS SELECT
    range AS id, ['East', 'Zqwest'][range % 2 + 1] AS branch,
    ['book', 'film', 'game'][range % 3 + 1] AS medium, range % 10 AS fee, range AS zqrisk,
    range % 2 AS zqdesk, DATE '2024-01-01' + (range // 6)::INT AS lent_on, range = 2 AS voided,
    range % 70 AS borrower_id
FROM range(900);
CREATE TABLE renewals AS SELECT range AS id, range // 2 AS loan_id FROM range(40);
CREATE TABLE zqwages AS SELECT 1 AS id, 5000 AS zqpay;
"""
CATALOG = """
today: 2024-05-20
tables:
  loans:
    key: [id]
    description: One row per loan.
    mandatory_filter: NOT voided
    pitfalls: [Never set zqrisk against zqwages.]
  renewals: {key: [id]}
joins: [{many: renewals.loan_id, one: loans.id}]
metrics:
  fees: {table: loans, sql: sum(loans.fee), time: loans.lent_on, synonyms: [result]}
  lendings: {table: loans, sql: count(*), time: loans.lent_on, synonyms: [result]}
  zqexposure: {table: loans, sql: sum(loans.zqrisk), description: Fees at risk.}
  zqpayroll: {table: zqwages, sql: sum(zqwages.zqpay)}
entities: {borrower: {key: loans.borrower_id, metric: lendings}}
dimensions:
  branch: {sql: loans.branch}
  medium: {sql: loans.medium}
  zqband: {sql: loans.zqrisk // 100}
"""
POLICY = """\
roles:
  all: {grants: [{tables: ["*"]}]}
  agents: {agents: true}
  thrifty: {agents: true, agent_rows_per_day: 10}
  east:
    grants:
      - {tables: [loans], rows: zqdesk = 0, columns: {zqrisk: hidden, zqdesk: hidden}}
      - {tables: [renewals], follows: loans}
  board: {grants: [{tables: [loans]}], metrics_only: true}
users:
  ann: {roles: [all, agents], aliases: [ann@example.com]}
  east: {roles: [east, agents]}
  tom: {roles: [all, thrifty]}
  bea: {roles: [board, agents]}
  nora: {roles: [all], duties: [admin, reviewer], aliases: [nora@example.com]}
"""


class Served(Console):
    """The library behind a real server. The SDK's clients are kept until it closes."""

    def __init__(self, project, stack):
        super().__init__(project)
        self._stack = stack
        self.url = stack.enter_context(serving(self.app))

    def token(self, person):
        return self.passes.new_token(person, "test", ["data:ask"], 1)

    def agent(self, person, token=None, **options):
        client = http_client(self.url, token or self.token(person), **options)
        return self._stack.enter_context(connected(client))

    def import_policy(self, old, new):
        text = self.project.policies.text().replace(old, new)
        self.project.policy_file.write_text(text)
        self.project.policies.import_text(text, "policy.yaml", "operator:test", "")


@pytest.fixture(scope="session")
def library_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    with make_project(folder, TABLES, CATALOG, POLICY):
        pass
    return folder


@pytest.fixture
def serve(library_files, tmp_path):
    """Each test gets its own copy. A second call gives another replica of it."""
    root = shutil.copytree(library_files, tmp_path / "library")
    with ExitStack() as stack:

        def start(settings=""):
            (root / "steward.yaml").write_text(settings)
            return Served(stack.enter_context(Project(root)), stack)

        yield start


@pytest.fixture(scope="module")
def library(library_files, tmp_path_factory):
    """For the tests that change nothing."""
    root = shutil.copytree(library_files, tmp_path_factory.mktemp("shared") / "library")
    (root / "steward.yaml").write_text("agents: {calls_per_minute: 10000}")
    with ExitStack() as stack:
        yield Served(stack.enter_context(Project(root)), stack)
