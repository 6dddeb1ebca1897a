"""A seeded online shop. The same day always gives the same rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

SEED = 7
DAYS = 450
SESSIONS_A_DAY = 130
CUSTOMERS = 3_000

# The planted changes, in days before today.
CHECKOUT_BREAKS = 20  # since then, most checkouts in the app fail
FLASH_SALE = 75  # one day of three times the visits
PRICES_RISE = 150  # since then, Kitchen costs 15% more

CITIES = {
    "North": ("Leeds", "Newcastle", "York"),
    "South": ("Brighton", "London", "Southampton"),
    "East": ("Cambridge", "Ipswich", "Norwich"),
    "West": ("Bath", "Bristol", "Exeter"),
}
REGION_WEIGHTS = (25, 40, 15, 20)
CHANNEL_WEIGHTS = {"web": 50, "app": 38, "marketplace": 12}
GOODS = {
    "Kitchen": {"Kettle": 39, "Chef's knife": 59, "Frying pan": 45, "Coffee grinder": 69},
    "Garden": {"Watering can": 19, "Pruning shears": 25, "Bird feeder": 15, "Hammock": 89},
    "Lighting": {"Desk lamp": 49, "Floor lamp": 129, "String lights": 22},
    "Textiles": {"Wool blanket": 79, "Bath towel": 18, "Linen apron": 29, "Cushion": 24},
    "Stationery": {"Notebook": 9, "Fountain pen": 35, "Wall calendar": 12},
}
FIRST_NAMES = "Ada Ben Chloe Dev Elif Femi Grace Hugo Ines Jun Kira Liam Mei Noor Omar Pia".split()
LAST_NAMES = "Ali Brown Chen Diaz Evans Fox Gupta Hill Ito Jones Kaur Lee Novak O'Neil".split()
WEEKDAY_WEIGHTS = (1.0, 0.95, 0.95, 1.0, 1.05, 1.15, 1.25)

Record = dict[str, Any]


class Product(NamedTuple):
    id: int
    name: str
    category: str
    price: Decimal


PRODUCTS = [
    Product(number, name, category, price - Decimal("0.05"))
    for number, (category, name, price) in enumerate(
        ((category, *good) for category, goods in GOODS.items() for good in goods.items()), 1
    )
]


def generate(today: date) -> dict[str, list[Record]]:
    """Each table's rows, over the `DAYS` that end today."""
    shop = _Shop(Random(SEED))
    customers = list(shop.customers(today))
    for days_ago in reversed(range(DAYS)):
        shop.trade(today - timedelta(days_ago), days_ago)
    products = [
        {
            "product_id": product.id,
            "name": product.name,
            "category": product.category,
            "unit_cost": round(product.price * shop.random.randint(40, 65) / 100, 2),
        }
        for product in PRODUCTS
    ]
    return {
        "customers": customers,
        "products": products,
        "orders": shop.orders,
        "order_items": shop.items,
        "events": shop.events,
    }


@dataclass
class _Shop:
    random: Random
    sessions: int = 0
    orders: list[Record] = field(default_factory=list)
    items: list[Record] = field(default_factory=list)
    events: list[Record] = field(default_factory=list)

    def customers(self, today: date) -> Iterator[Record]:
        pick = self.random
        for number in range(1, CUSTOMERS + 1):
            first, last = pick.choice(FIRST_NAMES), pick.choice(LAST_NAMES)
            [region] = pick.choices(list(CITIES), REGION_WEIGHTS)
            login = f"{first}.{last}{number}".lower().replace("'", "")
            yield {
                "customer_id": number,
                "full_name": f"{first} {last}",
                "email": f"{login}@example.{pick.choice(('com', 'org', 'net'))}",
                "phone": f"+44 7700 900{pick.randrange(1000):03}",  # a range kept for fiction
                "birth_date": date(1955, 1, 1) + timedelta(pick.randrange(50 * 365)),
                "region": region,
                "city": pick.choice(CITIES[region]),
                "signup_date": today - timedelta(DAYS + pick.randrange(700)),
            }

    def trade(self, day: date, days_ago: int) -> None:
        growth = 1 - 0.25 * days_ago / DAYS
        season = 1 + 0.06 * math.cos(2 * math.pi * (day.timetuple().tm_yday - 340) / 365)
        sale = 3 if days_ago == FLASH_SALE else 1
        expected = SESSIONS_A_DAY * growth * season * sale * WEEKDAY_WEIGHTS[day.weekday()]
        visits = round(self.random.gauss(expected, 0.04 * expected))
        for second in sorted(
            int(3600 * self.random.triangular(5, 23.5, 19)) for _ in range(visits)
        ):
            self._session(datetime.combine(day, time()) + timedelta(seconds=second), days_ago)

    def _session(self, start: datetime, days_ago: int) -> None:
        self.sessions += 1
        customer = 1 + int(CUSTOMERS * self.random.random() ** 1.5)  # some come far more often
        [channel] = self.random.choices(list(CHANNEL_WEIGHTS), list(CHANNEL_WEIGHTS.values()))
        is_broken = channel == "app" and days_ago < CHECKOUT_BREAKS
        funnel = {"visit": 1, "add_to_cart": 0.45, "purchase": 0.15 if is_broken else 0.7}
        for place, (step, chance) in enumerate(funnel.items()):
            if self.random.random() >= chance:
                return
            at = start + timedelta(minutes=4 * place)
            self.events.append(
                {
                    "event_id": len(self.events) + 1,
                    "session_id": self.sessions,
                    "customer_id": customer,
                    "step": step,
                    "platform": channel,
                    "occurred_at": at,
                }
            )
        self._order(customer, channel, at, days_ago)

    def _order(self, customer: int, channel: str, at: datetime, days_ago: int) -> None:
        pick, number = self.random, len(self.orders) + 10_001
        usual = "delivered" if days_ago > 3 else "shipped"
        [status] = pick.choices(
            (usual, "returned" if days_ago > 3 else usual, "canceled"), (90, 6, 4)
        )
        self.orders.append(
            {
                "order_id": number,
                "customer_id": customer,
                "channel": channel,
                "status": status,
                "ordered_at": at,
            }
        )
        for line, product in enumerate(pick.sample(PRODUCTS, pick.choice((1, 1, 1, 2, 2, 3))), 1):
            is_dearer = product.category == "Kitchen" and days_ago < PRICES_RISE
            self.items.append(
                {
                    "order_id": number,
                    "line_number": line,
                    "product_id": product.id,
                    "quantity": pick.choice((1, 1, 1, 1, 2, 3)),
                    "unit_price": round(product.price * (115 if is_dearer else 100) / 100, 2),
                }
            )
