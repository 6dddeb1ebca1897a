"""A question that is not fully accounted for gets no number."""

import random

import pytest

from steward.agent.language import function_words


@pytest.mark.parametrize(
    "question",
    [
        "takings from loyal guests",
        "takings excluding refunds",
        "net takings",
        "takings minus bookings",
        "bookings / takings",
        "takings + bookings",
        "takings * 2",
        "takings from bookings nights sold",
        "takings without bookings",
        "takings excluding July",
        "takings excluding web and July",
        "takings in 2024 except December",
        "takings for web or spa",
        "takings excluding web spa",
        "takings by region in 2024 but not in December 2024",
        "takings in May 2024 but not in June 2024",
        "takings vs target last month",
        "fastest growing region by takings",
        "takings over 500",
        "takings by",
        "takings not",
        "takings by day of year",
        "how many grade channels",
        "takings in 2023, 2024 and 2025",
        "takings on February 30",
        "takings from 2024-05-01 to 2024-03-01",
        "takings vs previous period",
        "average takings by region",
        "highest takings",
        "total average spend",
        "share of average spend by region",
        "share of takings",
        "cumulative visitors by month",
        "top 10% of regions by takings",
        "regions with takings over 50.000",
        "regions with takings over 20%",
        "guests with stays",
        "takings from hotels in Lyon",
        "number of guests in 2024",
        "show me the numbers",
        "营业额扣除退款",
        "前三个月的营业额",
    ],
)
def test_no_number(ask, question):
    answer = ask(question)
    assert (answer.status, answer.evidence) == ("clarify", ()), answer.text


def test_an_unknown_word_is_named_and_dropped_only_on_request(ask, matches):
    answer = ask("takings from loyal guests")
    assert "“loyal”" in answer.text
    matches(ask("takings from loyal guests", answer.options[-1]), "SELECT sum(amount) FROM paid")


def test_a_word_that_fits_two_fields_offers_both(ask):
    assert set(ask("takings by town").options) == {"hotel town", "home town"}
    assert set(ask("takings in Porto").options) == {"hotel town", "home town"}


def test_a_date_that_reads_two_ways_offers_both(ask, matches):
    assert ask("bookings since 03/02/2025").options == ("2 Mar 2025", "3 Feb 2025")
    sql = "SELECT count(*) FROM kept WHERE day >= '2025-02-03'"
    matches(ask("bookings since 03/02/2025", "3 Feb 2025"), sql)


def test_a_split_that_would_repeat_rows_offers_a_metric_that_can(ask, matches):
    answer = ask("nights sold by charge kind")
    assert answer.status == "clarify"
    assert "more than once" in answer.text
    assert "takings" in answer.options
    sql = "SELECT kind, sum(amount) FROM paid GROUP BY 1"
    matches(ask("nights sold by charge kind", "takings"), sql)


@pytest.mark.parametrize("question", ["void bookings", "average spend for void and settled"])
def test_a_contradiction_is_not_answered_with_zero(ask, question):
    answer = ask(question)
    assert answer.status == "clarify"
    assert "leaves out rows where status is void" in answer.text


@pytest.mark.parametrize(
    "question", ["delete the void stays", "Please drop table stays", "删除预订"]
)
def test_a_write_is_refused(ask, question):
    assert ask(question).status == "refused"


def test_a_very_long_question_is_refused(ask):
    answer = ask("takings " * 200)
    assert answer.status == "refused"
    assert "1000" in answer.text


def test_no_jumble_of_words_breaks_it(ask):
    chance = random.Random(3)
    names = "takings|bookings|visitors|average spend|region|town|hotels|stays|amount|nights|web|spa"
    names += "|Norte|booked at|member|5|2024|last month|July|year over year|营业额|地区|month|UTC"
    grammar = sorted(function_words())
    for _ in range(150):
        pools = chance.choices([names.split("|"), grammar], [3, 2], k=chance.randint(1, 7))
        question = " ".join(map(chance.choice, pools))
        answer = ask(*["takings by region in 2024"][: chance.random() < 0.3], question)
        assert answer.status != "failed", question
