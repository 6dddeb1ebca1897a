"""What a negation covers, and what a follow-up adds."""

import duckdb
import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

# Each fee is a power of two, so a total says which loans were counted.
LIBRARY = """
CREATE TABLE loans (loan_id INT PRIMARY KEY, town TEXT, genre TEXT, fee INT, stars INT,
    lent_on DATE, returned_on DATE);
INSERT INTO loans VALUES
    (1, 'Ely', 'poetry', 1, 1, '2025-01-05', '2025-02-01'),
    (2, 'Ely', 'crime', 2, 3, '2025-02-05', '2025-02-09'),
    (3, 'Rye', 'poetry', 4, 4, '2025-02-06', NULL),
    (4, 'Rye', 'travel', 8, 5, '2025-01-07', NULL),
    (5, 'Bath', 'crime', 16, NULL, '2025-02-08', NULL),
    (6, 'Ely', NULL, 32, NULL, '2025-02-09', NULL);
"""
CATALOG = """
tables:
  loans: {time: lent_on}
metrics:
  income: {table: loans, sql: sum(fee), time: lent_on, synonyms: [收入]}
dimensions:
  town: {sql: loans.town}
  genre: {sql: loans.genre}
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    root = tmp_path_factory.mktemp("library") / "project"
    source = root.with_suffix(".duckdb")
    with duckdb.connect(source) as database:
        database.execute(LIBRARY)
    init_project(root, source)
    (root / "catalog" / "library.yaml").write_text(CATALOG)
    with hotels.Chat(root) as chat:
        yield chat


@pytest.mark.parametrize(
    ("thread", "total"),
    [
        ("income in Ely excluding poetry", 34),
        ("income excluding poetry last month", 50),
        ("income excluding poetry loans last month", 50),
        ("income excluding poetry loans, in Ely", 34),
        ("income excluding poetry and crime", 40),
        ("income excluding poetry excluding Ely", 24),
        ("income from non poetry loans in Ely", 34),
        ("income not in Ely with stars over 4", 8),
        ("income in Ely > add Rye", 47),
        ("income in Ely > plus Rye", 47),
        ("income in Ely > ok, plus Rye", 47),
        ("income in Ely > also Rye > and Bath too", 63),
        ("income in Ely last month > and Rye too", 38),
        ("income in Ely excluding poetry > Rye too", 42),
        ("Ely的收入 > 加上Rye", 47),
        ("Ely的收入 > 再加上Rye", 47),
        ("Ely的收入 > 还有Rye", 47),
        ("income in Ely > and Rye?", 12),
        ("income in Ely > also only poetry", 1),
        ("income excluding poetry > also excluding crime", 40),
        ("income excluding poetry > what about crime", 18),
        ("income excluding poetry > and in Ely?", 34),
        ("income with stars not below 4", 12),
        ("income with stars not above 3", 3),
        ("income where stars is not over 3", 3),
        ("income with stars no higher than 3", 3),
        ("income with stars over 1 but not over 4", 6),
        ("income with stars over 1 and not over 4", 6),
        ("income with stars not between 2 and 4", 9),
        ("income with stars outside 2 to 4", 9),
        ("income with stars over 1 and not between 2 and 4", 8),
    ],
)
def test_the_rows_that_are_counted(library, thread, total):
    answer = library(*thread.split(" > "))
    assert answer.status == "answered", answer.text
    assert hotels.plain(answer.evidence[0].rows)[0][-1] == total, answer.text


@pytest.mark.parametrize(
    "thread",
    [
        "income excluding poetry loans with stars over 3",
        "income excluding poetry loans in Ely",
        "income excluding poetry and crime loans from Ely",
        "income excluding loans in Ely with stars over 2",
        "income excluding poetry loans not in Ely",
        "income excluding poetry loans returned last month",
        "income excluding poetry in Ely",
        "income excluding poetry and stars over 3",
        "income without poetry loans in Ely",
        "income not from poetry loans in Ely",
        "number of loans except crime loans in Ely",
        "income > excluding poetry loans in Ely",
        "income in January > and February too",
        "income in January > plus February",
        "income by week > also by month",
        "income excluding poetry > crime too",
        "income excluding poetry > and crime",
        "income excluding poetry > add poetry",
        "income excluding poetry > and Ely too",
        "income excluding poetry > also excluding crime > and travel too",
        "income in Ely > plus poetry",
        "income with stars over 4 > also with stars under 2",
        "income in Ely > & Rye",
        "income in Ely > also compare Rye",
        "Ely的收入 > 再看Rye",
        "Ely的收入 > 和Rye",
    ],
)
def test_what_has_two_readings_is_not_answered(library, thread):
    *earlier, _ = messages = thread.split(" > ")
    assert not earlier or library(*earlier).status == "answered"
    answer = library(*messages)
    assert answer.status != "answered", answer.text
