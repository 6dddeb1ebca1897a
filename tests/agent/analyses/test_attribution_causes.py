"""The arithmetic of attribution, planted causes, and a published analysis of real data."""

import math
import random
import shutil

import pytest

from steward.agent.analyses.attribution.factors import product_effects
from steward.bot.service.conversations import Conversations
from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from tests.support import planted
from tests.support.projects import make_project

PUBLISHED = [
    ("category", "relogios_presentes", 63_489.30, 105_008.25, -41_518.95),
    ("customer_state", "BA", 20_452.69, 51_263.31, -30_810.62),
    ("customer_state", "RJ", 93_558.73, 122_630.07, -29_071.34),
    ("customer_state", "MG", 92_484.03, 114_015.12, -21_531.09),
    ("customer_state", "PE", 10_814.51, 31_336.94, -20_522.43),
]


def test_effects_add_up_whatever_the_signs():
    chance = random.Random(1)
    for _ in range(300):
        count, values = chance.randint(1, 5), [0, -3.5, 0.01, 1, 2, 7.25, 900]
        previous, current = ([chance.choice(values) for _ in range(count)] for _ in range(2))
        effects = product_effects(previous, current)
        scale = max(map(abs, [1, *effects]))
        change = math.prod(current) - math.prod(previous)
        assert sum(effects) == pytest.approx(change, abs=1e-9 * scale)
        assert all(e == 0 for e, a, b in zip(effects, previous, current, strict=True) if a == b)


def test_a_zero_is_shared_out_by_shapley_values():
    assert product_effects([0, 10], [4, 20]) == [60, 20]


@pytest.mark.parametrize("is_planted", [True, False])
def test_a_planted_cause_is_named_and_none_is_invented(tmp_path, is_planted):
    cases = planted.build(tmp_path / "project", 6, 1 if is_planted else 2, is_planted)
    with Project(tmp_path / "project") as project:
        ask = Conversations(project).ask
        causes = [ask(case.question, "admin", today=case.today).analysis["cause"] for case in cases]
    named = [cause["where"] if cause else {} for cause in causes]
    assert all(where in ({}, case.cause) for where, case in zip(named, cases, strict=True))
    assert sum(map(bool, named)) >= 5 * is_planted


LEDGER = """
CREATE TABLE entries AS
SELECT DATE '2025-01-01' + (i // 200)::INT AS day, 'shop ' || hash(i, 1) % 5 AS shop,
       ['card', 'cash', NULL][1 + (hash(i, 2) % 3)::INT] AS method,
       (hash(i, 3) % 201)::INT - 100 AS noise, (i >= 6200 AND method IS NULL)::INT AS is_hit
FROM range(11800) t(i);
CREATE TABLE balances AS
SELECT (DATE '2024-01-01' + INTERVAL (i) MONTH)::DATE AS month, 100 - i AS held FROM range(14) t(i)
"""
LEDGER_CATALOG = """
metrics:
  profit: {table: entries, sql: sum(noise - 30 * is_hit), time: day}
  losses: {table: entries, sql: sum(noise - 200 - 60 * is_hit), time: day}
  drift: {table: entries, sql: sum(noise - 20 * (month(day) - 1)), time: day}
  balance: {table: balances, sql: sum(held), time: month}
dimensions:
  shop: {sql: entries.shop}
  method: {sql: entries.method}
"""


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    with make_project(tmp_path_factory.mktemp("ledger") / "p", LEDGER, LEDGER_CATALOG) as project:
        ask = Conversations(project).ask
        yield lambda name: ask(f"why did {name} fall in February 2025", "admin")


@pytest.mark.parametrize(
    ("name", "where"), [("profit", {"method": None}), ("losses", {"method": None}), ("drift", None)]
)
def test_a_sum_near_or_below_zero_gets_its_cause_and_no_percentage(ledger, name, where):
    answer = ledger(name)
    cause = answer.analysis["cause"]
    assert (cause and cause["where"]) == where
    assert "%" not in answer.text.splitlines()[0]


def test_monthly_rows_are_not_compared_per_day(ledger):
    answer = ledger("balance")
    assert answer.analysis["change"] == -1
    assert "per day" not in answer.text


@pytest.fixture(scope="module")
def olist(shared_data, tmp_path_factory):
    root, example = tmp_path_factory.mktemp("olist") / "p", shared_data.parent / "examples/olist"
    init_project(root, shared_data / "olist")
    shutil.copy(example / "catalog.yaml", root / "catalog")
    shutil.copy(example / "policy.yaml", root)
    with Project(root) as project:
        yield Conversations(project).ask


def cents(found, *keys):
    return tuple(round(found[key], 2) for key in keys)


def segments(analysis):
    return [
        (s["dimension"], s["value"], *cents(s, "current", "previous", "change"))
        for s in analysis["segments"]
    ]


@pytest.mark.parametrize(
    ("question", "warning"),
    [("why did GMV drop in the last 30 days?", "incomplete"), ("近30天GMV下降的原因", "不完整")],
)
def test_olist_gives_the_published_figures_after_a_warning(olist, question, warning):
    answer = olist(question, "admin")
    found, opening = answer.analysis, answer.text.splitlines()[0]

    assert [
        (p["start"], p["end"], *cents(p, "value")) for p in (found["current"], found["previous"])
    ] == [
        ("2018-08-05", "2018-09-03", 812_994.75),
        ("2018-07-06", "2018-08-04", 1_059_280.10),
    ]
    assert cents(found, "change") == (-246_285.35,)
    effects = [(factor["name"], *cents(factor, "effect")) for factor in found["factors"]]
    assert effects == [("order_count", -178_578.56), ("aov", -67_706.79)]
    assert segments(found)[:5] == PUBLISHED
    assert all(part in opening for part in (warning, "494,687.57", "724,701.68"))


def test_olist_gives_a_regional_manager_their_own_rows(olist):
    answer = olist("why did GMV drop in the last 30 days?", "north@example.com")
    states = [s for s in segments(answer.analysis) if s[0] == "customer_state"]

    assert states == [PUBLISHED[1], PUBLISHED[4]]
    assert cents(answer.analysis, "change") == (-51_333.05,)
    assert "incomplete" in answer.text.splitlines()[0]
    assert olist("why did GMV drop last month", "catalog@example.com").evidence == ()
