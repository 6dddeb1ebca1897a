from datetime import date
from itertools import pairwise
from types import SimpleNamespace

from steward.agent.compile.spine import period_starts
from steward.bot.service.setup import init_project
from steward.policy.request import Request, SystemSubject
from tests.support import hotels

EXPECTED = {
    ("day", "2024-02-28", "2024-02-29"): ["2024-02-28", "2024-02-29", "2024-03-01"],
    ("week", "2024-02-19", "2024-03-03"): ["2024-02-19", "2024-02-26", "2024-03-04"],
    ("month", "2023-12-01", "2024-01-01"): ["2023-12-01", "2024-01-01", "2024-02-01"],
    ("quarter", "2023-11-01", "2024-04-30"): ["2023-11-01", "2024-02-01", "2024-05-01"],
    ("year", "2023-01-01", "2023-12-31"): ["2023-01-01", "2024-01-01"],
    ("month", "2024-03-01", "2024-01-31"): [],
}


def test_every_engine_lists_the_same_periods(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    compilation = SimpleNamespace(dialect=engine.dialect)
    with hotels.Chat(tmp_path / "project") as chat:
        for (unit, *ends), starts in EXPECTED.items():
            query = period_starts(compilation, *map(date.fromisoformat, ends), unit)
            sql = query.sql(engine.dialect)
            result = chat.project.gateway.run(sql, Request(SystemSubject("catalog")))
            assert hotels.plain(result.rows) == list(pairwise(starts)), sql
