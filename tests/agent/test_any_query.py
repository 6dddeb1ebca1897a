"""Whatever parts a query is given, each one changes its SQL, or the query is asked back."""

import random

import pytest

from steward.agent.tasks.answer import Question
from steward.agent.turn.handlers import TASKS
from tests.support import hotels

ROUNDS = 100
TAKINGS, BOOKINGS = {"metric": "takings"}, {"metric": "bookings"}
REGION, CHANNEL = {"name": "region"}, {"name": "channel"}
NIGHTS = {"table": "stays", "name": "nights"}
SUBJECTS = [
    {"measures": [TAKINGS]},
    {"measures": [BOOKINGS, {"metric": "stay_length"}]},
    {"measures": [{"function": "median", "of": NIGHTS}]},
    {"measures": [{"rows_of": "stays"}, TAKINGS]},
    {"rows_of": "stays"},
    {"groups": [CHANNEL]},
]
PARTS = {
    "groups": [[REGION], [REGION, CHANNEL]],
    "filters": [
        [{"field": CHANNEL, "values": ["web"]}],
        [{"field": NIGHTS, "test": "between", "values": [2, 4], "negated": True}],
    ],
    "thresholds": [[{"measure": BOOKINGS, "test": "gt", "values": [3]}]],
    "period": [{"unit": "year", "offset": -1}, {"start": "2024-05-01"}],
    "dated_by": [{"table": "stays", "name": "arrived_on"}],
    "grain": ["month", "quarter"],
    "fiscal": [True],
    "ranking": [
        {"limit": 2},
        {"limit": 1, "within": [REGION]},
        {"limit": 2, "on": "growth"},
        {"limit": 1, "within_period": True},
        {"limit": 3, "by_date": True},
        {"limit": 2, "by": BOOKINGS, "descending": False},
        {"limit": 2, "by": NIGHTS},
    ],
    "share": [True],
    "compare": ["previous", {"unit": "year"}, {"start": "2023-02-01", "end": "2023-02-28"}],
    "absent_in": [{"unit": "month", "offset": -1}],
    "against_target": [True],
    "running": [True],
    "across": ["count", "avg"],
}


@pytest.mark.parametrize("seed", range(3))
def test_no_part_is_ignored_and_none_breaks_steward(ask, seed):
    def answer(parts):
        task = TASKS.validate_python({"kind": "query", **parts})
        return ask.project.analyst.run(Question("", "admin", today=hotels.TODAY), task)

    chance, faults, answered = random.Random(seed), [], 0
    for _ in range(ROUNDS):
        subject = chance.choice(SUBJECTS)
        names = chance.sample(sorted(PARTS.keys() - subject.keys()), chance.randint(1, 4))
        parts = subject | {name: chance.choice(PARTS[name]) for name in names}
        whole = answer(parts)
        if whole.status == "failed":
            faults.append(("failed", parts))
        if whole.status != "answered":
            continue
        answered += 1
        # A date column has nothing to change where no date is asked for.
        is_undated = not {"period", "grain"} & parts.keys()
        for name in set(names) - ({"dated_by"} if is_undated else set()):
            without = answer({key: value for key, value in parts.items() if key != name})
            if without.evidence and without.evidence[0].sql == whole.evidence[0].sql:
                faults.append((f"{name} is ignored", parts))
    assert faults == []
    assert answered > ROUNDS / 10
