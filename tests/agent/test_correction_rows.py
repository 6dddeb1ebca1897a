"""A rule keeps exactly the rows that its words keep, or it is not stored."""

import shutil

import pytest

from steward.audit.entry import Entry
from tests.support import hotels

ALL = "SELECT sum(amount) FROM paid"
NOT_WEB = "channel IS DISTINCT FROM 'web'"


@pytest.fixture(scope="module")
def shared(hotel_root, tmp_path_factory):
    root = tmp_path_factory.mktemp("rows") / "p"
    with hotels.Chat(shutil.copytree(hotel_root, root)) as opened:
        yield opened


@pytest.fixture
def chat(shared):
    yield shared
    memory = shared.project.analyst.memory
    for each in memory.every():
        memory.forget(each.id, Entry("", "admin"))


def correct(chat, correction):
    return chat.conversations.feedback(chat("takings").id, "admin", False, correction)


def kinds(chat):
    return [memory.lesson.kind for memory in chat.project.analyst.memory.every()]


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ("leave out web and phone stays", "coalesce(channel, '') NOT IN ('web', 'phone')"),
        ("leave out web or phone", "coalesce(channel, '') NOT IN ('web', 'phone')"),
        ("leave out web and arrived stays", f"{NOT_WEB} AND status <> 'arrived'"),
        ("leave out web stays or spa", f"{NOT_WEB} AND kind <> 'spa'"),
        ("not include stays with nights over 4", "nights <= 4"),
        ("leave out stays with nights between 2 and 4", "nights NOT BETWEEN 2 AND 4"),
        ("leave out stays that are not web", "channel = 'web'"),
        ("only count web stays in Norte", "channel = 'web' AND region = 'N'"),
        ("only count web and phone stays in Norte", "channel IN ('web', 'phone') AND region = 'N'"),
    ],
)
def test_a_rule_keeps_the_rows_that_it_says(chat, matches, rule, kept):
    chat(f"takings should {rule}")
    matches(chat("takings"), f"{ALL} WHERE {kept}")


@pytest.mark.parametrize(
    "text",
    [
        "takings should leave out web stays in Norte",
        "takings should leave out settled web stays",
        "takings should leave out web stays in Norte and Sul",
        "takings should leave out web and phone stays in Norte",
        "takings should leave out web stays with nights over 4",
        "takings should leave out stays that are web and arrived",
        "takings should leave out stays with nights over 4 and channel web",
        "takings should leave out web stays in 2024",
        "takings should leave out 2024",
        "web stays in Norte should be excluded from takings",
        "web takings should leave out spa",
        "takings should only count web stays and arrived stays",
        "takings should only count web or spa",
        "by net I mean takings excluding web stays in Norte",
    ],
)
def test_what_no_filters_can_say_is_not_stored(chat, text):
    assert chat("takings", text).status == "clarify"
    assert kinds(chat) == []


@pytest.mark.parametrize(
    "complaint",
    [
        "exclude web stays in Norte",
        "exclude web in 2024",
        "web stays are missing",
        "channel is missing",
        "web stays are not included",
        "it doesn't count web",
        "it only counts web",
        "you ignore web",
    ],
)
def test_a_complaint_is_a_note_and_changes_no_figure(chat, complaint):
    answer = correct(chat, complaint)
    assert (answer.status, answer.evidence) == ("clarify", ())
    assert kinds(chat) == ["note"]


def test_a_remark_about_rows_does_not_rename_them(chat):
    correct(chat, "web stays are arrived")
    assert "name" not in kinds(chat)
