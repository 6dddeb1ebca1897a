"""What the service keeps, on Postgres and over time."""

from datetime import UTC, datetime, timedelta

import pytest
import yaml

from steward.bot.service.conversations import Conversations
from steward.bot.service.expiry import expire
from steward.bot.service.help_requests import close_request, open_requests
from steward.bot.service.project import Project
from steward.core.errors import ConfigError
from tests.support.chat.office import Office
from tests.support.chat.shop import make_shop
from tests.support.chat.slack import Slack


def test_a_conversation_and_a_request_work_with_the_state_in_postgres(tmp_path, postgres_url):
    shared = {"database_url": postgres_url, "mask_key": "m" * 32, "audit_key": "a" * 32}
    with Slack() as slack:
        office = Office(make_shop(tmp_path / "shop", yaml.safe_dump(shared)), slack)
        office.settings |= shared
        with office.open():
            thread = office.mention(office.analyst, office.cleared, "margin")
            office.reply(office.analyst, office.cleared, "by status", thread)
            office.press(office.stranger, office.write(office.stranger, "hi"), "Request access")
            [request] = open_requests(office.project)
            close_request(office.project, request.id, "operator")
            assert open_requests(office.project) == []

    assert office.public(office.cleared)[-1].table[1:] == [["paid", "718"], ["canceled", "30"]]


def test_buttons_of_an_expired_answer_say_so(office):
    reply = office.write(office.analyst, "revenue")
    settings = office.project.settings
    expire(office.project.state, settings, datetime.now(UTC) + timedelta(settings.chat.keep_days))

    office.press(office.analyst, reply, "Download CSV")

    assert office.told(office.analyst).startswith("I no longer keep that answer")


def test_a_broken_catalog_does_not_keep_a_removed_person_in(office):
    office.write(office.north, "revenue")
    (office.folder / "catalog" / "catalog.yaml").write_text("metrics: [")
    with office.editing_policy() as policy:
        del policy["users"]["north@example.com"]

    assert "Request access" in office.write(office.north, "revenue").buttons
    assert "505" in office.write(office.south, "revenue").texts[0]


def test_on_the_command_line_threads_and_feedback_are_each_persons_own(shop):
    with Project(shop) as project:
        conversations = Conversations(project)
        first = conversations.ask(
            "margin", "analyst@example.com", thread="t", channel="slack:CNORTH"
        )
        other = conversations.ask("by status", "north@example.com", thread="t")

        assert (first.delivery, first.evidence[0].rows) == ("private", ((748,),))
        assert (other.status, other.evidence) == ("clarify", ())
        with pytest.raises(ConfigError, match="has no answer with the id"):
            conversations.feedback(first.id, "north@example.com", up=True)
