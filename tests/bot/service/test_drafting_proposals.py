"""A draft of a ski school, accepted as it is offered. Figures are worked out here."""

from collections import Counter
from datetime import date, timedelta

import duckdb
import pytest

from steward.agent.tasks.answer import Question
from steward.bot.cli.common import by_person
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.interview import Interview
from steward.bot.service.drafting.keeping import InFiles
from steward.bot.service.drafting.replies import understood
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project

SETUP = """
CREATE TABLE resorts AS SELECT i AS resort_id, 'Resort ' || i AS resort_name FROM range(1, 4) t(i);
CREATE TABLE staff AS SELECT i AS staff_id, 'Guide ' || i AS staff_name, 1 + i % 2 AS resort_id
    FROM range(1, 9) t(i);
CREATE TABLE members AS SELECT i AS member_id, 'Skier ' || i AS member_name,
    1 + i % 3 AS resort_id FROM range(1, 61) t(i);
CREATE TABLE memberships AS SELECT i AS membership_id, i AS member_id, 1 + i % 8 AS staff_id,
    DATE '2024-01-01' + i::INT AS started_on,
    CASE WHEN i % 2 = 0 THEN DATE '2024-03-01' + i::INT END AS ended_on FROM range(1, 61) t(i);
CREATE TABLE payments AS SELECT i AS payment_id, 1 + i % 60 AS membership_id, i AS amount,
    DATE '2024-03-01' + (i % 20)::INT AS due_on,
    CASE WHEN i % 10 > 2 THEN DATE '2024-03-02' + (i % 20)::INT END AS paid_on,
    CASE i % 10 WHEN 0 THEN 'failed' WHEN 1 THEN 'void' WHEN 2 THEN 'pending' ELSE 'paid' END
    AS status FROM range(1, 201) t(i);
CREATE TABLE lessons AS SELECT i AS lesson_id, 1 + i % 3 AS resort_id, 1 + i % 60 AS member_id,
    1 + i % 2 AS coach_id, 20240301 + i % 20 AS booked_date_key, 5 + i % 4 AS tip_amount,
    CASE WHEN i % 5 = 0 THEN 20240321 ELSE -1 END AS closed_date_key,
    CASE WHEN i % 4 = 0 THEN 'stormy' ELSE 'fine' END AS result FROM range(1, 101) t(i);
"""
PAID = [i for i in range(1, 201) if i % 10 > 2]
REPLIES = {
    "Amounts": "all; lessons.coach_id is also called coach",
    "Which figure": "tips",
    "Counts": "all; add pass holders: count(*) from memberships "
    "while active from started_on through ended_on",
    "Dimensions": "all; add dimension size: case when amount > 99 then 'big' else 'small' end "
    "from payments",
    "Which way": "all",
}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """The project, and each item that its draft showed, by title."""
    folder = tmp_path_factory.mktemp("school")
    with duckdb.connect(folder / "school.duckdb") as database:
        database.execute(SETUP)
    root, replies = folder / "project", dict(REPLIES)
    init_project(root, folder / "school.duckdb")
    with Project(root) as project:
        project.refresh()
        who, shown = by_person("admin"), {}
        curator = Curator(project, who, ("steward",))
        interview = Interview(project, who, curator, InFiles(project, curator, who), ())
        while replies:
            step = interview.step()
            shown |= {item.title: item for item in step.items}
            start = next((key for key in replies if step.title.startswith(key)), "")
            reply = replies.pop(start, "none" if step.kind == "choice" else "all")
            for number, item in enumerate(step.items, start=1):
                if (item.table, item.id) == ("lessons", "way:resorts"):
                    reply += f"; {number} means coach_id"
            assert step.kind != "done"
            interview.reply(step, understood(reply, step))
        yield project, shown


def rows_of(project, question):
    answer = project.analyst.answer(Question(question, "admin"))
    assert answer.status == "answered", answer.text
    return answer.evidence[0].rows


def members_on(day, *, through):
    starts = ((i, date(2024, 1, 1) + timedelta(i)) for i in range(1, 61))
    last = {i: date(2024, 3, 1) + timedelta(i - (not through)) for i in range(2, 61, 2)}
    return sum(start <= day <= last.get(i, date.max) for i, start in starts)


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("closed lessons", 20),  # a key of -1 is no date
        ("cash collected", sum(PAID)),  # none that is pending
        ("failure rate in March 2024", 20 / 180),  # they have no paid date, and void is no row
        ("turnover", sum(5 + i % 4 for i in range(1, 101))),  # chosen by name
        ("active memberships on 2024-03-11", members_on(date(2024, 3, 11), through=False)),
        ("pass holders on 2024-03-11", members_on(date(2024, 3, 11), through=True)),
    ],
)
def test_an_accepted_metric_has_the_right_figure(school, question, figure):
    assert rows_of(school[0], question)[0][-1] == pytest.approx(figure)


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("cash collected by resort", [(f"Resort {1 + (1 + i % 60) % 3}", i) for i in PAID]),
        ("cash collected by size", [("big" if i > 99 else "small", i) for i in PAID]),
        ("number of lessons by coach", [(f"Guide {1 + i % 2}", 1) for i in range(1, 101)]),
        ("number of lessons by resort", [(f"Resort {2 - i % 2}", 1) for i in range(1, 101)]),
    ],
)
def test_a_split_goes_the_way_that_was_settled(school, question, parts):
    totals = Counter()
    for group, figure in parts:
        totals[group] += figure
    assert {row[-2]: row[-1] for row in rows_of(school[0], question)} == totals


def test_a_proposal_shows_what_it_counts(school):
    items = school[1]
    assert "fine 75, stormy 25" in items["lesson count"].note
    assert "includes its end date" in items["active memberships"].note
    on_last_day = members_on(date(2024, 3, 21), through=False)
    assert (
        f"21 Mar 2024, active memberships came to {on_last_day}"
        in items["active memberships"].figure
    )
