"""Input of a chosen size for each stated limit. The tests and benchmarks/limits.py share it."""

import json
import shutil
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from itertools import count, repeat
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter

from steward.agent.turn.listening import MAX_QUESTION_LENGTH
from steward.bot.console import gates
from steward.bot.console.passes import Passes
from steward.bot.server.app import LARGEST_BODY
from steward.bot.service.chat.handler import LONGEST_MESSAGE
from steward.core import documents
from steward.core.errors import StewardError
from steward.core.settings.chat import ChatSettings
from steward.core.settings.guard import GuardSettings
from steward.knowledge_ingest.files import records, stage, workbook
from steward.knowledge_ingest.files.build import load_files
from steward.knowledge_ingest.files.spelling import Spelling
from steward.policy.guard.syntax import limits as sql_limits
from steward.policy.request import Request
from tests.support.chat.office import Office
from tests.support.chat.shop import make_shop
from tests.support.chat.slack import Slack
from tests.support.console import Console

PERSON = "analyst@example.com"
LONGEST_SQL = GuardSettings().max_sql_length
_serial = count()  # makes each statement new, so that no cache answers it


@contextmanager
def open_office(folder):
    with Slack() as slack, Office(make_shop(folder), slack).open() as office:
        slack.strict = False
        yield office


def said(act):
    """What the person is told."""
    try:
        return str(act())
    except StewardError as error:
        return str(error)


def asked(office, text):
    return lambda: office.service.conversations.ask(text, PERSON).text


def queried(office, sql):
    return lambda: office.project.gateway.run(f"{sql} LIMIT {next(_serial) + 1}", Request(PERSON))


def posted(office, size, *, declared=True, path="/slack/events"):
    def post():
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        if path != "/slack/events":
            headers["Cookie"] = f"steward_session={Passes(office.project).new_session(PERSON, '')}"
        headers |= {"Content-Length": str(size)} if declared else {}
        pieces = [*repeat(b"x" * 50_000, size // 50_000), b"x" * (size % 50_000)]
        connection = HTTPConnection("127.0.0.1", office.platform.port, timeout=60)
        with suppress(ConnectionError):  # the server may stop listening before the end
            connection.request("POST", path, iter(pieces), headers)
        response = connection.getresponse()
        return f"{response.status} {response.read().decode()}"

    return post


def flooded(office, messages):
    def flood():
        user = office.platform.add_user(f"flood{next(_serial)}")
        for _ in range(messages):
            office.act(office.platform.writing_directly(user, "cancel"), wait=False)
        office.settle()
        return "\n".join(message.text for message in office.direct(user))

    return flood


def browsed(office, pages):
    client = Console(office.project).client("south@example.com")
    return lambda: [client.get("/dashboards").text for _ in range(pages)][-1]


def file_of(office, name, text="", size=0):
    """With a size, the file has a hole, which reads as zeros and takes no space."""
    path = office.folder / name
    with path.open("w", encoding="utf-8") as file:
        file.write(text)
        file.truncate(size or None)
    return path


def loaded(path):
    def load():
        shutil.rmtree(folder := path.with_name("loaded"), ignore_errors=True)
        folder.mkdir()
        return load_files(path, folder / "data.duckdb", Spelling(), lambda *_: None)

    return load


def read_yaml(path):
    return lambda: documents.parse_yaml(documents.read_text(path), path.name)


def sheet_of(office, rows, far_cell=None):
    with xlsxwriter.Workbook(path := office.folder / "sheet.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("id", "name"), *((n, f"n{n}") for n in range(rows))]):
            sheet.write_row(number, 0, row)
        if far_cell:
            sheet.write(*far_cell, "stray")
    return path


def swollen_sheet(office, size):
    """Its directory says that it unpacks to this size."""
    with ZipFile(path := sheet_of(office, 2), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/large.bin", b"")
        archive.getinfo("xl/media/large.bin").file_size = size
    return path


def sparse_sheet(office, cells):
    return sheet_of(office, 2, (min(cells // 1_000, 2**20 - 1), max(1_000, cells // 2**20)))


def nested(depth):
    return f"SELECT {'(' * depth}1{')' * depth}"


def joined(joins):
    return "SELECT 1 FROM orders t" + "".join(f" JOIN orders t{n} USING (id)" for n in range(joins))


def listed(values, pattern):
    first = next(_serial) * 10_000
    members = ", ".join(f"'{pattern.format(first + n)}'" for n in range(values))
    return f"SELECT count(*) FROM orders WHERE region IN ({members})"


def words(length, word="revenue "):
    return (word * (length // len(word) + 1))[: length - 1] + "?"


def table(rows, columns):
    lines = [[f"c{n}" for n in range(columns)], *([str(n)] * columns for n in range(rows))]
    return "".join(",".join(line) + "\n" for line in lines)


def json_rows(rows):
    return json.dumps([{"id": n, "name": f"n{n}"} for n in range(rows)])


@dataclass(frozen=True)
class Case:
    size: int
    prepare: Callable  # from an office and a size to the act
    says: str = ""


def _file(name, text):
    return lambda office, size: loaded(file_of(office, name, text(size)))


def _hole(name, start=""):
    return lambda office, size: loaded(file_of(office, name, start, size + len(start)))


def _question(text):
    return lambda office, size: asked(office, text(size))


def _sql(text):
    return lambda office, size: queried(office, text(size))


def _yaml(text):
    return lambda office, size: read_yaml(file_of(office, "a.yaml", text(size)))


def _message(office, size):
    return lambda: office.write(office.analyst, words(size)).text


# The size is the limit.
LIMITS = {
    "question": Case(MAX_QUESTION_LENGTH, _question(words), "longer than the 1000"),
    "question of addresses": Case(
        LONGEST_SQL, _question(partial(words, word="a@example.com ")), "longer than"
    ),
    "question of accents": Case(
        LONGEST_SQL, _question(partial(words, word="\u0301\u0316")), "longer than"
    ),
    "chat message": Case(LONGEST_MESSAGE, _message, "4000"),
    "SQL size": Case(LONGEST_SQL, _sql(lambda n: "SELECT 1" + " " * n), "longer than 100,000"),
    "SQL nesting": Case(sql_limits.MAX_NESTING, _sql(nested), "more than 50 levels"),
    "SQL chain": Case(
        sql_limits.MAX_CHAIN, _sql(lambda n: f"SELECT {'NOT ' * n}1"), "more than 500"
    ),
    "SQL joins": Case(sql_limits.MAX_JOINS, _sql(joined), "more than"),
    "request body": Case(LARGEST_BODY, posted, "413"),
    "chunked body": Case(LARGEST_BODY, partial(posted, declared=False), "413"),
    "console body": Case(gates.LARGEST_BODY, partial(posted, path="/chat/0123456789ab"), "413"),
    "chunked console body": Case(
        gates.LARGEST_BODY, partial(posted, path="/chat/0123456789ab", declared=False), "413"
    ),
    "message rate": Case(ChatSettings().events_per_minute, flooded, "more than 60 messages"),
    "console rate": Case(ChatSettings().events_per_minute, browsed, "over 60 questions"),
    "YAML size": Case(
        documents.MAX_FILE_BYTES,
        lambda office, size: read_yaml(file_of(office, "a.yaml", size=size)),
        "over 250 MB",
    ),
    "YAML nesting": Case(documents.MAX_DEPTH, _yaml(lambda n: "[" * n + "]" * n), "nest"),
    "JSON size": Case(records.MAX_JSON_BYTES, _hole("a.json"), "over 500 MB"),
    "JSON line": Case(stage.MAX_LINE_BYTES, _hole("a.jsonl"), "line 1 is over 16 MB"),
    "CSV line": Case(stage.MAX_LINE_BYTES, _hole("a.csv", "a,b\n"), "line 2 is over 16 MB"),
    "CSV columns": Case(stage.MAX_COLUMNS, _file("a.csv", partial(table, 2)), "over 2,000 columns"),
    "workbook size": Case(
        workbook.MAX_UNPACKED_BYTES, lambda *given: loaded(swollen_sheet(*given)), "over 1 GB"
    ),
    "sheet area": Case(
        workbook.MAX_SHEET_CELLS, lambda *given: loaded(sparse_sheet(*given)), "spans over"
    ),
}

# The size is a usual one.
USUAL = {
    "question": Case(90, _question(lambda n: "revenue in " + "North or " * (n // 9 - 2) + "South")),
    "unknown question": Case(90, _question(partial(words, word="revenue of lorem ipsum "))),
    "SQL values": Case(500, _sql(partial(listed, pattern="v{}"))),
    "SQL with addresses": Case(300, _question(partial(listed, pattern="p{}@example.com"))),
    "SQL nesting": Case(4, _sql(lambda n: "SELECT * FROM (" * n + "FROM orders" + ")" * n)),
    "SQL joins": Case(3, _sql(joined)),
    "request body": Case(90_000, posted),
    "messages": Case(5, flooded),
    "YAML": Case(2_000, _yaml(lambda n: "".join(f"u{i}: {{roles: [a]}}\n" for i in range(n)))),
    "CSV rows": Case(20_000, _file("a.csv", partial(table, columns=8))),
    "CSV columns": Case(10, _file("a.csv", partial(table, 200))),
    "JSON rows": Case(10_000, _file("a.json", json_rows)),
    "sheet rows": Case(5_000, lambda *given: loaded(sheet_of(*given))),
}
