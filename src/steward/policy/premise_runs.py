"""Runs the tests of the catalog's premises as Steward itself, whoever's question needs them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from steward.catalog.drift.readings import Run
from steward.catalog.drift.watch import Untestable
from steward.policy.gateway import Gateway
from steward.policy.request import QueryFailed, Refused, Request
from steward.warehouse.errors import Failure


def running_as(gateway: Gateway, request: Request) -> Run:
    """An outage is raised as it is, so that it is never kept as a verdict."""

    def run(sql: str, max_rows: int) -> Sequence[Sequence[Any]]:
        try:
            return gateway.run(sql, replace(request, max_rows=max_rows)).rows
        except Refused:
            raise Untestable(is_about_data=False) from None
        except QueryFailed as error:
            if error.failure in (Failure.UNAVAILABLE, Failure.CANCELLED):
                raise
            is_about_data = error.failure in (Failure.DATA, Failure.INVALID)
            raise Untestable(is_about_data=is_about_data) from None

    return run
