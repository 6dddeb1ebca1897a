"""Answers, options and sources hold only what the asker may see."""

import json

import pytest

from tests.support import hotels


def test_a_filtered_answer_names_its_scope(ask, matches):
    answer = ask("takings", asker="north")
    matches(answer, "SELECT sum(amount) FROM paid WHERE region = 'N'")
    assert "regions: N" in answer.text
    assert "regions" not in ask("takings").text


def test_a_share_is_of_the_askers_own_total(ask, matches):
    sql = "SELECT region, sum(amount), 1 FROM paid WHERE region = 'N' GROUP BY 1"
    matches(ask("share of takings by region", asker="north"), sql)


@pytest.mark.parametrize(
    ("question", "forbidden", "unknown"),
    [
        ("takings in {}", "Faro", "Xaro"),  # a value in hidden rows
        ("takings in {}", "Sul", "Xul"),  # the catalog's name for one
        ("takings for hotel town {}", "Faro", "Xaro"),
        ("takings by {}", "member", "xember"),  # a column of a hidden table
        ("takings by {}", "email", "xmail"),  # a column
        ("show stay {}", "BK-0007919", "BK-0007918"),
    ],
)
def test_forbidden_looks_like_unknown(ask, reference, question, forbidden, unknown):
    assert reference.execute("SELECT region FROM every WHERE id = 1").fetchone() != ("N",)
    assert ask(question.format(forbidden)).status == "answered"

    def seen(word):
        answer = ask(question.format(word), asker="north")
        shown = json.dumps([answer.status, answer.text, answer.options, answer.notices])
        return (
            shown.replace(word, "?").replace(word[3:], "?")
            if "-" in word
            else shown.replace(word, "?")
        )

    assert seen(forbidden) == seen(unknown)
    assert "clarify" in seen(forbidden)


def test_options_and_help_name_nothing_hidden(ask):
    assert ask("takings by town", asker="north").status == "answered"
    told = ask("help", asker="north")
    assert "hotel town" in told.text
    assert "home town" not in told.text


@pytest.mark.parametrize(
    "question", ["nights sold", "average nights", "bookings where nights is over 2"]
)
def test_a_figure_that_rests_on_a_mask_is_refused(ask, question):
    answer = ask(question, asker="desk")
    assert (answer.status, answer.evidence) == ("refused", ())
    assert "masked" in answer.text


def test_a_masked_column_groups_by_its_mask_and_hides_its_values(ask):
    answer = ask("bookings by channel", asker="desk")
    assert {row[0] for row in answer.evidence[0].rows} == {"***", None}
    assert any("channel" in notice for notice in answer.notices)
    assert ask("bookings for web", asker="desk").status == "clarify"


def test_a_metrics_only_role_gets_figures_and_no_rows(ask, matches):
    sql = "SELECT channel, count(*) FROM kept GROUP BY 1"
    matches(ask("bookings by channel", asker="counter"), sql)
    assert ask("takings and bookings by region vs last year", asker="counter").status == "answered"
    assert ask("the 3 latest stays", asker="counter").status == "refused"
    assert not ask("bookings by stay", asker="counter").evidence[0].rows


@pytest.mark.parametrize(
    "question",
    ["max nights", "median nights by channel", "bookings where stay id is over 1"],
)
def test_totals_show_no_single_row(ask, question):
    assert ask(question).status == "answered"
    assert ask(question, asker="counter").status == "refused"


def test_a_suppressed_group_is_not_taken_for_an_empty_one(ask):
    rows = ask("bookings by hotel in Q4 2024 vs previous period", asker="counter").evidence[0].rows
    lacking = [row for row in rows if None in row[1:3]]
    assert lacking
    assert all(row[3:] == (None, None) for row in lacking)


def test_an_unknown_person_is_refused(ask):
    answer = ask("takings", asker="nobody@example.com")
    assert answer.status == "refused"
    assert "nobody@example.com" in answer.text


def test_a_clarification_lists_its_sources_for_the_audience_rule(ask):
    assert ask("takings", asker="north", channel="slack:NORTH").delivery == "thread"
    answer = ask("takings by town", channel="slack:NORTH")
    assert answer.status == "clarify"
    assert "town" in answer.sources["guests"]
    assert answer.delivery == "private"


def test_a_follow_up_cannot_use_access_that_was_taken_away(own_root):
    with hotels.Chat(own_root) as chat:
        first = chat.conversations.ask("takings by home town", "second", thread="t")
        policy = own_root / "policy.yaml"
        demoted = "second: {roles: [manager], attributes: {regions: [N]}}"
        policy.write_text(policy.read_text().replace("second: {roles: [owner]}", demoted))
        second = chat.conversations.ask("in 2024", "second", thread="t")
    assert (first.status, second.status, second.evidence) == ("answered", "clarify", ())


def test_personal_data_in_a_question_stays_out_of_the_audit_log(own_root):
    with hotels.Chat(own_root) as chat:
        assert chat("bookings for guest7@example.com", "by town", "1").status == "answered"
        logged = repr(chat.project.audit.records())
    assert "<EMAIL" in logged
    assert "guest7" not in logged.lower()
