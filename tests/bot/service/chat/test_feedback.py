"""Thumbs, corrections, memory and requests, on both platforms."""

import json

from typer.testing import CliRunner

from steward.bot.cli.chat import app

CORRECTION = "revenue should leave out canceled orders"


def requests(office, *arguments):
    return CliRunner().invoke(app, ["requests", *arguments, "--project", str(office.folder)])


def test_thumbs_up_is_recorded_and_thanked(office):
    office.mention(office.analyst, office.cleared, "revenue")
    [reply] = office.public(office.cleared)

    office.press(office.analyst, reply, "👍")

    assert office.told(office.analyst) == "Thanks for the feedback."
    signals = office.service.conversations.turns.signals(office.audited("answer")[0].answer_id)
    assert signals == {("analyst@example.com", "up")}


def test_the_correction_form_redoes_the_answer_for_that_person_until_forgotten(office):
    office.press(office.analyst, office.write(office.analyst, "revenue"), "👎")

    office.fill_in(
        office.analyst, office.direct(office.analyst)[-1], "Write a correction", CORRECTION
    )

    assert "838" in office.told(office.analyst)
    assert "373" in office.write(office.north, "revenue").texts[0]
    memory = office.write(office.analyst, "memory")
    assert "canceled" in memory.text
    office.press(office.north, memory, "Forget")
    assert "838" in office.write(office.analyst, "revenue").texts[0]
    office.press(office.analyst, memory, "Forget")
    assert "878" in office.write(office.analyst, "revenue").texts[0]


def test_a_button_takes_a_correction_back(office):
    office.write(office.analyst, "revenue")
    redone = office.write(office.analyst, CORRECTION)
    assert "838" in redone.texts[0]

    office.press(office.analyst, redone, "just this once")

    assert "878" in office.write(office.analyst, "revenue").texts[0]


def test_a_correction_can_be_a_plain_reply(office):
    thread = office.mention(office.analyst, office.cleared, "revenue")
    office.press(office.analyst, office.public(office.cleared)[0], "👎")

    office.reply(office.analyst, office.cleared, CORRECTION, thread)

    assert any("838" in message.text for message in office.platform.messages[-2:])
    assert office.write(office.analyst, "forget all").text == "Memories forgotten: 1."


def test_a_refusal_says_whom_to_ask_and_files_one_request_that_admins_can_read(office):
    office.mention(office.stranger, office.cleared, "revenue <!channel>")
    [refusal] = office.direct(office.stranger)
    assert "ask the data desk" in refusal.text
    assert "stranger@example.com" in refusal.text

    office.press(office.stranger, refusal, "Request access")
    office.press(office.stranger, refusal, "Request access")

    [notification] = office.direct(office.admin)
    assert notification.texts[0] == "Request 1: stranger@example.com asks for access."
    assert office.told(office.stranger) == "That is already filed as request 1."
    listed = json.loads(requests(office, "list", "--json").stdout)
    assert (listed["kind"], listed["question"]) == ("access", "revenue <!channel>")
    assert requests(office, "close", "1").exit_code == 0
    assert "No open request has the id 1" in str(requests(office, "close", "1").exception)
    assert requests(office, "list").stdout == "No open requests.\n"
    assert [record.outcome for record in office.audited("access_request")] == ["filed", "closed"]


def test_a_question_is_handed_to_the_data_team_without_its_personal_data(closed_office):
    expert = closed_office.platform.add_user("expert")
    with closed_office.open(data_team=[f"{closed_office.platform.name}:{expert.id}"]) as office:
        reply = office.write(office.north, "churn risk of pat@example.org")
        office.press(office.north, reply, "Ask the data team")

    assert "churn risk of" in office.told(expert)
    assert "pat@example.org" not in office.told(expert)
    assert office.direct(office.admin) == []
    assert "churn risk of" in requests(office, "list").stdout


def test_a_request_is_kept_when_no_admin_can_be_told(office):
    office.admin.blocked = True

    office.press(office.stranger, office.write(office.stranger, "revenue"), "Request access")

    assert "Nobody could be notified" in office.told(office.stranger)
    assert "stranger@example.com" in requests(office, "list").stdout
