"""Seeded rows for the two dbt projects, with gaps, NULLs, ties and keys that match nothing."""

import csv
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from pathlib import Path
from random import Random

Rows = list[dict[str, object]]
FIRST_DAY = date(2023, 10, 2)
DAYS = [FIRST_DAY + timedelta(n) for n in range(457)]  # to the end of 2024
# Nothing happens in August 2024, nor in one week of March.
OPEN_DAYS = [
    day for day in DAYS if day.month != 8 and not date(2024, 3, 11) <= day <= date(2024, 3, 17)
]


class Dice(Random):
    def maybe(self, value: object, missing: float = 0.05) -> object:
        return None if self.random() < missing else value

    def key(self, count: int) -> object:
        """Returns one of the keys from 1, now and then an unknown one, or none."""
        return self.maybe(count + 50 if self.random() < 0.03 else self.randint(1, count), 0.03)

    def word(self, words: str) -> object:
        return self.maybe(self.choice(words.split()))

    def moment(self) -> datetime:
        return datetime.combine(self.choice(OPEN_DAYS), time(self.choice((0, 7, 12, 23)), 30))


def table(names: str, *rows: tuple[object, ...]) -> Rows:
    return [dict(zip(names.split(), row, strict=True)) for row in rows]


def gyms(dice: Dice) -> dict[str, Rows]:
    members = 40
    tiers: Rows = []
    for member in range(3, members + 1):  # the first two never had a tier
        starts = sorted(dice.sample(DAYS[:300], dice.randint(1, 3)))
        for start, end in zip(starts, [*starts[1:], dice.maybe(DAYS[400], 0.8)], strict=True):
            tier = dice.choice(("basic", "silver", "gold"))
            tiers += table("member_id tier valid_from valid_to", (member, tier, start, end))
    payments: Rows = []
    for number in range(1, 561):
        paid = dice.moment()
        payments.append(
            {
                "payment_id": number,
                "member_id": dice.key(members),
                "club_id": dice.key(4),
                "paid_at": paid,
                "settled_on": paid.date() + timedelta(dice.randint(0, 4)),
                "method": dice.word("card card cash voucher"),
                "is_refund": dice.maybe(dice.random() < 0.15),
                "amount": dice.maybe(dice.choice((0, 15, 15, 30, 45.5, 60, 120))),
            }
        )
    # A member has one trial a day at most: MetricFlow picks between two at random.
    trials = {(dice.randint(1, members + 4), dice.choice(OPEN_DAYS)) for _ in range(170)}
    return {
        "regions": table("region_id region_name", (1, "North"), (2, "South")),
        "clubs": table(
            "club_id city has_pool region_id",
            (1, "Leeds", True, 1),
            (2, "York", False, 1),
            (3, "Bath", True, 2),
            (4, "Derby", None, 9),
        ),
        "members": [
            {
                "member_id": number,
                "home_club_id": dice.key(4),
                "joined_on": dice.choice(OPEN_DAYS[:280]),
                "source": dice.word("friend advert walk_in"),
                "age": dice.maybe(dice.randint(18, 75)),
            }
            for number in range(1, members + 1)
        ],
        "tiers": tiers,
        "payments": payments,
        "visits": [
            {
                "visit_id": number,
                "member_id": dice.key(members),
                "club_id": dice.key(4),
                "entered_at": dice.moment(),
                "activity": dice.word("weights yoga swim"),
                "minutes": dice.maybe(5 * dice.randint(3, 24)),
            }
            for number in range(1, 901)
        ],
        "trials": [
            {
                "trial_id": number,
                "member_id": member,
                "booked_at": datetime.combine(day, time(dice.choice((9, 18)))),
                "activity": dice.word("weights yoga swim"),
            }
            for number, (member, day) in enumerate(sorted(trials), 1)
        ],
        "wallets": [
            {
                "member_id": member,
                "read_on": day,
                "wallet_kind": kind,
                "balance": dice.maybe(5 * dice.randint(0, 40), 0.03),
            }
            for day in OPEN_DAYS[::4]
            for member in (*range(1, 9), 99)
            if dice.random() < 0.55
            for kind in ("cafe", "classes")
            if dice.random() < 0.8
        ],
    }


def freight(dice: Dice) -> dict[str, Rows]:
    shippers, ports = 24, "OSL BGO RTM HAM ANR XXX"
    quotes = {(dice.randint(1, shippers + 3), dice.choice(OPEN_DAYS)) for _ in range(260)}
    return {
        "ports": table(
            "port_code country",
            *(("OSL", "Norway"), ("BGO", "Norway"), ("RTM", "Netherlands")),
            *(("HAM", "Germany"), ("ANR", None)),
        ),
        "carriers": table(
            "carrier_id parent_id fleet",
            *((1, None, "ocean"), (2, 1, "coastal"), (3, 1, "barge")),
            *((4, 2, "barge"), (5, 77, "ocean")),
        ),
        "voyages": [
            {"line": line, "voyage_number": number, "vessel_class": dice.word("feeder panamax")}
            for line in ("red", "blue")
            for number in range(1, 7)
        ],
        "shippers": [
            {
                "shipper_id": number,
                "opened_on": dice.choice(OPEN_DAYS[:200]),
                "industry": dice.word("fish timber machinery"),
            }
            for number in range(1, shippers + 1)
        ],
        "shipments": [
            {
                "shipment_id": number,
                "shipper_id": dice.key(shippers),
                "carrier_id": dice.key(5),
                "from_port": dice.word(ports),
                "to_port": dice.word(ports),
                "line": dice.word("red blue"),
                "voyage_number": dice.key(6),
                "shipped_on": dice.choice(OPEN_DAYS),
                "cargo": dice.word("dry dry reefer bulk"),
                "kilos": dice.maybe(250 * dice.randint(1, 40)),
                "charge": dice.maybe(100 * dice.randint(0, 30)),
                "cost": dice.maybe(50 * dice.randint(1, 40)),
                "transit_days": dice.maybe(dice.randint(8, 31)),
            }
            for number in range(1, 701)
        ],
        "quotes": [
            {
                "quote_id": number,
                "shipper_id": shipper,
                "from_port": dice.word(ports),
                "quoted_on": day,
                "desk": dice.word("phone web"),
            }
            for number, (shipper, day) in enumerate(sorted(quotes), 1)
        ],
        "stock_counts": [
            {
                "port_code": port,
                "feet": feet,
                "counted_on": day,
                "on_hand": dice.maybe(dice.randint(0, 60), 0.03),
            }
            for day in OPEN_DAYS[::5]
            for port in ports.split()
            if dice.random() < 0.7
            for feet in (20, 40)
            if dice.random() < 0.85
        ],
        "budgets": [
            {"carrier_id": carrier, "budget_month": day, "amount": 1000 * dice.randint(0, 20)}
            for day in DAYS
            if day.day == 1
            for carrier in range(1, 6)
            if dice.random() < 0.9
        ],
    }


PROJECTS: dict[str, Callable[[Dice], dict[str, Rows]]] = {"gyms": gyms, "freight": freight}


def write_seeds(project: str, folder: Path) -> None:
    """Writes the project's tables as CSV files in the folder's `seeds`."""
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    for name, rows in PROJECTS[project](Dice(project)).items():
        with (folder / "seeds" / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
