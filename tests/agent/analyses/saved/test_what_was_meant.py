"""Saved work covers the rows and the dates that were asked for, and says so."""

from datetime import date

import pytest

ALL = "SELECT sum(amount) FROM paid"


def test_all_time_stays_all_time_on_a_dashboard(ask, matches):
    matches(ask("all time takings", "make a dashboard from this"), ALL)
    ask("a dashboard for bookings called Desk")
    added = ask("all time nights sold", "add this to the Desk dashboard")
    assert added.task["add"][0]["period"] == {}


@pytest.mark.parametrize(
    "text",
    [
        "Can you build me a dashboard for takings?",
        "Please build a takings dashboard for last quarter",
        "Could you create a dashboard for takings please?",
    ],
)
def test_courtesy_is_no_part_of_a_name(ask, text):
    assert ask(text).task["name"] == "takings"


def test_a_dashboard_is_not_the_last_one(ask):
    ask("a dashboard for bookings called Desk")
    thread = ("takings by region", "Could you put this on a dashboard?")
    assert ask(*thread).options == ("Desk", "A new dashboard")
    assert ask(*thread, "2").task["kind"] == "make_dashboard"
    assert ask(*thread, "Desk").task["kind"] == "change_dashboard"
    assert ask("各地区的营业额", "把这个加到一个看板", "新的看板").task["kind"] == "make_dashboard"


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("every month send me takings this month", date(2025, 2, 1), date(2025, 2, 28)),
        ("every Monday send me takings this week", date(2025, 3, 3), date(2025, 3, 9)),
    ],
)
def test_a_digest_does_not_silently_cover_a_first_day(ask, matches, text, start, end):
    assert ask(text).status == "clarify"
    matches(ask(text, "1"), f"{ALL} WHERE day BETWEEN '{start}' AND '{end}'")
    assert ask(text, "2").task["task"]["period"]["offset"] == 0
    assert ask("every Friday send me takings this week").status == "answered"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I want a monthly report of takings by region.", "digest"),
        ("notify me if anything unusual happens with takings", "alert"),
        ("alert me if there is anything unusual in takings", "alert"),
        ("What alerts do I have set up?", "list_schedules"),
    ],
)
def test_neighbours_of_the_listed_phrasings(ask, text, kind):
    assert ask(text).task["kind"] == kind


def test_a_recipe_says_which_value_it_leaves_out(ask, matches):
    ask("takings excluding web", "save this as a recipe called others")
    assert ask("run others for phone").status == "clarify"
    for text in ["run others excluding phone", "run others with channel = phone"]:
        answer = ask(text)
        matches(answer, f"{ALL} WHERE channel IS DISTINCT FROM 'phone'")
        assert "channel ≠ phone" in answer.text
        assert "channel ≠ phone" in answer.reading
    ask("delete recipe others")
