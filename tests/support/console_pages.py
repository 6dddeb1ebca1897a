"""A small project for the console's tests, and its pages as a browser would read them."""

import shutil
from html.parser import HTMLParser

import pytest

from steward.bot.service.project import Project
from tests.support.console import Console
from tests.support.projects import make_project

MARKUP = '"><blink onmouseover=x>hi</blink>'
THREAD = "/chat/0123456789ab"

TABLES = f"""
CREATE TABLE orders AS SELECT * FROM (VALUES
    (1, 'North', 111, 'ann@buyer.example', DATE '2024-01-05'),
    (2, 'North', 222, 'bo@buyer.example',  DATE '2024-01-06'),
    (3, 'South', 505, 'cy@buyer.example',  DATE '2024-02-08')
) AS t(id, region, amount, email, ordered_on);
CREATE TABLE notes AS SELECT '{MARKUP}' AS body, 1 AS "<blink>";
CREATE TABLE readings AS SELECT range AS id, 7000 + range AS level FROM range(100);
"""
CATALOG = """
metrics:
  revenue: {table: orders, sql: sum(orders.amount), time: orders.ordered_on, synonyms: [result]}
  sales_count: {table: orders, sql: count(*), time: orders.ordered_on, synonyms: [result]}
dimensions:
  region: {sql: orders.region}
"""
POLICY = """\
# Kept by hand.
roles:
  analyst: {grants: [{tables: ["*"]}], download: true}

  # For the sales team.
  sales:
    grants:
      - tables: [orders]  # every region, for now
users:
  ada: {duties: [admin]}
  abe: {duties: [admin], aliases: [abe@example.com]}
  rita: {duties: [reviewer]}
  stan: {duties: [steward]}
  ana@example.com: {roles: [analyst]}
  sam: {roles: [sales], attributes: {regions: [North]}}
"""


@pytest.fixture(scope="session")
def office_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")
    with make_project(folder, TABLES, CATALOG, POLICY):
        (folder / "catalog/generated.yaml").write_text(
            "tables: {orders: {columns: {email: {pii: email}}}}"
        )
    return folder


@pytest.fixture
def open_console(office_files, tmp_path):
    """Each test gets its own copy of the project."""
    opened = []

    def start(settings=""):
        if not opened:
            shutil.copytree(office_files, tmp_path / "office")
        (tmp_path / "office/steward.yaml").write_text(settings)
        opened.append(Project(tmp_path / "office"))
        opened[-1].refresh()
        return Console(opened[-1])

    yield start
    for project in opened:
        project.__exit__()


class Page(HTMLParser):
    """A response's visible text, tags and forms."""

    def __init__(self, response):
        super().__init__()
        self.status, self.tags, self.forms = response.status_code, set(), []
        self._words, self._textarea = [], None
        self.feed(response.text)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.add(tag)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif tag == "textarea":
            self._textarea = given["name"]
        elif tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.forms[-1][1].setdefault(given["name"], []).append(given.get("value") or "")

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self.forms[-1][1][self._textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]
            self._textarea = None

    def submit(self, client, action, /, **changes):
        """Sends the last form with this action. In a field's name, __ stands for a dot."""
        [*_, (path, fields)] = (f for f in self.forms if (f[0] or "").partition("?")[0] == action)
        changed = {name.replace("__", "."): value for name, value in changes.items()}
        return Page(client.post(path, data=fields | changed))


def ask(client, text, thread=THREAD):
    """The thread's page, and the new answer's id."""
    response = client.send_form(thread, text=text)
    return Page(response), response.url.fragment[1:]
