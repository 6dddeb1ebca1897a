"""Tiers against scores counted in plain Python."""

from collections import defaultdict
from datetime import date

import pytest

from tests.support.bikes import FEES, HIRES, ZONES
from tests.support.hotels import TODAY, plain

PAID = {hire.id: sum(fee.amount for fee in FEES if fee.hire_id == hire.id) for hire in HIRES}
KNOWN = [hire for hire in HIRES if hire.rider_id]
KEPT = [hire for hire in KNOWN if hire.status != "void"]


def tier(recency, frequency, money):
    if recency <= 2:
        return "At risk" if max(frequency, money) >= 4 else "Dormant"
    if frequency >= 4:
        return "Champions" if min(recency, money) >= 4 else "Loyal"
    return "Big spenders" if money >= 4 else "Recent" if recency >= 4 else "Cooling"


def riders(hires, day=TODAY):
    """Each rider's tier, days since their last hire, hires and spending."""
    own = defaultdict(list)
    for hire in hires:
        own[hire.rider_id].append(hire)
    figures = {
        who: (max(h.booked_at for h in rows).date(), len(rows), sum(PAID[h.id] for h in rows))
        for who, rows in own.items()
    }

    def score(mine, part):
        return 1 + 5 * sum(other[part] < mine[part] for other in figures.values()) // len(figures)

    return {
        who: (tier(*(score(mine, part) for part in range(3))), (day - mine[0]).days, *mine[1:])
        for who, mine in figures.items()
    }


def table(hires, day=TODAY):
    every, rows = list(riders(hires, day).values()), []
    for name in {rider[0] for rider in every}:
        _, days, times, money = zip(*(rider for rider in every if rider[0] == name), strict=True)
        size, total = len(days), sum(money)
        shares = (size / len(every), total, total / sum(rider[3] for rider in every))
        rows.append((name, size, *shares, sum(days) / size, sum(times) / size, total / size))
    return plain(rows)


def found(answer):
    assert answer.status == "answered", answer.text
    return plain(answer.evidence[0].rows)


ALL = table(KEPT)
CASES = {
    "rider tiers": ALL,
    "RFM in 2024": table([h for h in KEPT if h.booked_at.year == 2024], date(2024, 12, 31)),
    "tiers excluding dock Mill": table([hire for hire in KEPT if hire.dock != "Mill"]),
}


@pytest.mark.parametrize("question", CASES)
def test_tiers(ask_each, question):
    assert found(ask_each(question)) == CASES[question]
    assert len(ALL) == 7


@pytest.mark.parametrize(
    "question",
    [
        "segment our customers",
        "RFM analysis based on takings",
        "each customer tier's key metrics",
        "put riders into tiers by takings",
    ],
)
def test_wordings(ask_duckdb, question):
    assert found(ask_duckdb(question)) == ALL


@pytest.mark.parametrize("question", ["骑手分层", "对客户做RFM分析"])
def test_in_chinese(ask_duckdb, question):
    assert plain(row[1:] for row in found(ask_duckdb(question))) == plain(row[1:] for row in ALL)


@pytest.mark.parametrize(
    ("split", "group"),
    [
        ("", lambda hire: ()),
        (" by zone", lambda hire: (ZONES[hire.rider_id],)),
        (" by month", lambda hire: (hire.booked_at.date().replace(day=1),)),
    ],
)
def test_metrics_of_two_tables_for_each_tier(ask_each, split, group):
    tiers, sums = riders(KEPT), defaultdict(list)
    for hire in KEPT:
        sums[tiers[hire.rider_id][0], *group(hire)].append(PAID[hire.id])
    rows = [(*key, sum(paid), len(paid), sum(paid) / len(paid)) for key, paid in sums.items()]
    assert found(ask_each(f"takings, trips and fare by rider tier{split}")) == plain(rows)


def test_it_says_when_most_came_once(ask_duckdb):
    times = [rider[2] for rider in riders(KEPT).values()]
    once = times.count(1)
    assert f"{once / len(times):.1%} of the riders came only once" in ask_duckdb("RFM").text
    for question in ("what share of riders bought more than once?", "复购率"):
        again = len(times) - once
        assert found(ask_duckdb(question)) == plain([(len(times), again, again / len(times))])


def test_recency_counts_from_the_end_of_old_data(ask_duckdb):
    answer = ask_duckdb.conversations.ask("RFM", "admin", today=date(2027, 1, 1))
    assert found(answer) == table(KEPT, max(hire.booked_at for hire in HIRES).date())
    assert any("The data ends on" in notice for notice in answer.notices)


def test_rows_after_today_are_not_scored(ask_duckdb):
    day = date(2024, 11, 30)
    answer = ask_duckdb.conversations.ask("RFM", "admin", today=day)
    assert found(answer) == table([hire for hire in KEPT if hire.booked_at.date() <= day], day)


def test_a_filtered_asker_is_scored_among_their_own_riders(ask_each):
    answer = ask_each("tiers", asker="east")
    assert found(answer) == table([hire for hire in KEPT if ZONES[hire.rider_id] == "East"])
    assert "zones: East" in answer.text


def test_hashed_ids_count_like_clear_ones(ask_each):
    assert found(ask_each("tiers", asker="hashed")) == ALL


def test_without_a_catalog_it_asks_for_the_value(ask_scouted):
    [option] = ask_scouted("rider tiers").options
    replies = ("include them this once", "hires booked at")
    assert found(ask_scouted("rider tiers", option, *replies)) == table(KNOWN)


def test_a_ratio_is_no_value(ask_duckdb):
    answer = ask_duckdb("tiers based on fare")
    assert (answer.status, answer.evidence) == ("clarify", ())
