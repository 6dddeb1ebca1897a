"""The shop's subscription club and its stock counts.

Each has its own random stream, so that a change here moves none of the shop's other figures.
"""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from random import Random

from steward.bot.demo.shop import CUSTOMERS, DAYS, PRODUCTS, SEED, Record

SUBSCRIBERS = 900
MONTHLY_CENTS = {"Starter": 499, "Family": 999, "Premium": 1999}
PLAN_WEIGHTS = (55, 35, 10)
UPGRADES = {"Starter": "Family", "Family": "Premium"}
MEAN_DAYS_ON_A_PLAN = 500
STOCK_DAYS = 90


def generate_club(today: date) -> dict[str, list[Record]]:
    return {
        "subscriptions": list(_subscriptions(Random(SEED + 1), today)),
        "inventory": list(_inventory(Random(SEED + 2), today)),
    }


def _subscriptions(pick: Random, today: date) -> Iterator[Record]:
    """Yields a row for each stretch that a customer spends on one plan."""
    numbers = count(1)
    for customer in sorted(pick.sample(range(1, CUSTOMERS + 1), SUBSCRIBERS)):
        [plan] = pick.choices(list(MONTHLY_CENTS), PLAN_WEIGHTS)
        start, replaced = today - timedelta(pick.randrange(DAYS)), None
        while True:
            end = start + timedelta(30 + int(pick.expovariate(1 / MEAN_DAYS_ON_A_PLAN)))
            reason = "upgraded" if plan in UPGRADES and pick.random() < 0.4 else "lapsed"
            number, has_ended = next(numbers), end <= today
            yield {
                "subscription_id": number,
                "customer_id": customer,
                "replaces_id": replaced,
                "plan": plan,
                "fee_cents": MONTHLY_CENTS[plan],
                "started_on": start,
                "ended_on": end if has_ended else None,
                "end_reason": reason if has_ended else None,
            }
            if not has_ended or reason == "lapsed":
                break
            plan, start, replaced = UPGRADES[plan], end, number


def _inventory(pick: Random, today: date) -> Iterator[Record]:
    """Yields each product's count at the end of each day."""
    for product in PRODUCTS:
        on_hand = pick.randint(80, 240)
        for days_ago in reversed(range(STOCK_DAYS)):
            on_hand -= pick.randint(1, 10)
            if on_hand < 40:
                on_hand += 200
            yield {
                "product_id": product.id,
                "counted_on": today - timedelta(days_ago),
                "on_hand": on_hand,
            }
