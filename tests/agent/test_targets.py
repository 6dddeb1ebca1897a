"""Actual figures against a table of monthly targets."""

import duckdb
import pytest

from tests.support import hotels

PLANS = """
CREATE TABLE plans AS
SELECT area, first_day::DATE AS first_day, 500 + 10 * month(first_day) + ascii(area) AS planned_sum
FROM (VALUES ('N'), ('S'), ('W')) AS areas (area),
     generate_series(DATE '2024-01-01', DATE '2025-12-01', INTERVAL 1 MONTH) AS months (first_day)
"""
CATALOG = (
    hotels.CATALOG.replace("    format: currency\n", "    format: currency\n    target: quota\n", 1)
    .replace("sql: hotels.region,", "sql: hotels.region, also: [plans.area],")
    .replace(
        "dimensions:",
        "  quota: {table: plans, sql: sum(planned_sum), time: first_day, grain: month}\n"
        "dimensions:",
    )
)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("targets")
    with duckdb.connect(folder / "hotels.duckdb") as database:
        database.execute(";".join([*hotels.STATEMENTS, PLANS]))
    with hotels.Chat(hotels.build(folder / "p", folder / "hotels.duckdb", CATALOG)) as chat:
        yield chat


@pytest.fixture(scope="module", autouse=True)
def plans(reference):
    reference.execute(PLANS)
    yield
    reference.execute("DROP TABLE plans")


@pytest.mark.parametrize(
    "wording",
    ["takings vs target last month", "takings last month > against budget", "上个月营业额对比目标"],
)
def test_one_figure(ask, matches, wording):
    matches(
        ask(*wording.split(" > ")),
        """SELECT a, b, a / b FROM (SELECT sum(amount) a FROM paid WHERE month = '2025-02-01'),
           (SELECT sum(planned_sum) b FROM plans WHERE first_day = '2025-02-01')""",
    )


def test_a_group_with_only_a_target_or_only_a_figure_is_kept(ask, matches):
    matches(
        ask("takings vs target by region in 2024"),
        """SELECT coalesce(region, area), a, b, a / b
           FROM (SELECT region, sum(amount) a FROM paid WHERE year(day) = 2024 GROUP BY 1)
           FULL JOIN (SELECT area, sum(planned_sum) b FROM plans
                      WHERE year(first_day) = 2024 GROUP BY 1) ON area = region""",
    )


def test_an_unfinished_month_has_its_whole_target_and_says_so(ask):
    answer = ask("takings vs target this month for Norte")
    assert answer.evidence[0].rows[0][1] == 500 + 30 + ord("N")
    assert any("counts whole" in notice for notice in answer.notices)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("takings vs target by channel last month", "not set by channel"),
        ("takings vs target last 30 days", "whole months"),
        ("weekly takings vs target in 2024", "whole months"),
        ("takings vs target", "Which period"),
        ("bookings vs target last month", "no target"),
    ],
)
def test_what_the_targets_cannot_tell(ask, question, reason):
    answer = ask(question)
    assert (answer.status, answer.evidence) == ("clarify", ())
    assert reason in answer.text


def test_targets_are_unknown_to_someone_who_may_not_read_them(ask):
    answer = ask("takings vs target last month", asker="north")
    assert answer.status == "clarify"
    assert "quota" not in answer.text
