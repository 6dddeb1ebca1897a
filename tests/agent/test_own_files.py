"""A project straight from `init`: no metrics, and tables named as their files were saved."""

from datetime import timedelta

import pytest

from steward.bot.service.setup import init_project
from tests.support import hotels

DAYS = [hotels.TODAY - timedelta(back) for back in range(1, 101)]


@pytest.fixture(scope="module")
def gym(tmp_path_factory):
    files = tmp_path_factory.mktemp("files")
    visits = (f"{n},{day},{'Swim' if n % 3 else 'Yoga'}" for n, day in enumerate(DAYS * 3))
    (files / "Visits.csv").write_text("\n".join(["Visit ID,Visit Date,Activity", *visits]))
    (files / "Payments export 2024-05 (1).csv").write_text(
        "Payment ID,Payment Date,Status\n"
        "1,2024-05-01,Paid\n2,2024-05-02,Failed\n3,2024-05-03,Paid\n4,2024-05-04,Paid\n"
    )
    (files / "Loans 2023.csv").write_text("Ref,Item\n1,towel\n2,lock\n")
    (files / "Loans 2024.csv").write_text("Ref,Item\n3,towel\n")
    (files / "Members.csv").write_text(
        "Member ID,Name,Join Date,Cancel Date\n"
        "1,Ann,2024-01-05,\n2,Bo,2024-01-06,2024-03-01\n3,Cy,2024-02-01,\n"
    )
    root = tmp_path_factory.mktemp("gym") / "project"
    init_project(root, files)
    with hotels.Chat(root) as chat:
        yield chat


@pytest.mark.parametrize(
    "question",
    [
        "forecast visits for the next 7 days",
        "anomalies in visits",
        "alert me if visits fall below 2 a day",
    ],
)
def test_an_analysis_of_a_table_counts_its_rows(gym, question):
    answer = gym(question)
    assert answer.status == "answered", answer.text
    assert "number of visits" in answer.text.lower()


def test_a_table_alone_is_still_listed(gym):
    assert len(gym("visits").evidence[0].columns) == 3


def test_a_table_goes_by_its_name_without_the_file_ending(gym):
    assert gym("how many payments failed").evidence[0].rows[0][0] == 1


def test_two_files_with_one_stem_are_asked_about(gym):
    answer = gym("how many loans")
    assert (answer.status, len(answer.options)) == ("clarify", 2)


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("how many members have not cancelled?", 2),
        ("number of cancelled members", 1),
    ],
)
def test_a_verb_is_offered_as_whether_its_date_is_there(gym, question, count):
    assert gym(question).status == "clarify"
    assert gym(question, "1").evidence[0].rows[0][0] == count


def test_those_who_ended_are_left_out_by_their_dates_name(gym):
    assert gym("number of members excluding cancelled members").evidence[0].rows[0][0] == 2


def test_one_row_of_a_table_is_named_in_the_singular(gym):
    assert (
        "top member by" in gym("top 2 members by number of members", "include them this once").text
    )
