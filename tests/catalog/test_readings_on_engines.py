"""The SQL that tests premises gives the same counts on every engine."""

from math import log10

import pytest

from steward.bot.service.project import Project
from steward.bot.service.setup import init_project
from steward.catalog.drift.model import Premise
from steward.catalog.drift.readings import Readings
from steward.policy.request import Request, SystemSubject


def test_each_reading_counts_what_the_tables_hold(engine, tmp_path):
    init_project(tmp_path / "project", engine.url)
    with Project(tmp_path / "project") as project:
        catalog = project.catalogs.current()

        def run(sql, most):
            return project.gateway.run(sql, Request(SystemSubject("catalog"), max_rows=most)).rows

        def about(kind, table, columns, one=None, one_columns="", texts=()):
            def spelt(name, columns):
                return tuple(catalog.table(name).column(each).name for each in columns.split())

            if kind == "versions":
                texts = spelt(one, " ".join(texts))
            return Premise(
                kind=kind,
                table=catalog.table(table).name,
                columns=spelt(table, columns),
                one=catalog.table(one).name if one else "",
                one_columns=spelt(one, one_columns),
                texts=texts,
            )

        read = Readings(catalog, run)
        key, state = about("key", "orders", "customer_id"), about("value", "customers", "state")
        versions = about("versions", "customers", "id", "orders", "customer_id", ["placed_at"] * 2)
        counted = [
            read.repeats(key),
            read.empties(about("filled", "customers", "card")),
            read.unmatched(about("matches", "orders", "id", "customers", "id")),
            read.overlaps(versions),
            read.misfits(about("stored_as", "customers", "card", texts=["epoch_microseconds"])),
            read.disguised(about("text", "customers", "card")),
        ]
        amounts = about("scale", "orders", "amount")

        found = [(each.total, each.bad) for each in counted]
        assert found == [(4, 1), (3, 1), (4, 1), (4, 0), (2, 1), (2, 2)]
        assert read.copies(key) == 0
        assert read.values(state) == ["BA", "São Paulo"]
        assert read.has_value(state.model_copy(update={"texts": ("ba",)}))
        assert read.sizes(amounts).sizes[2:] == pytest.approx((log10(5), log10(900)))
        assert read.beyond(amounts, 1, 2) == 2
