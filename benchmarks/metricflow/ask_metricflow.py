"""Runs in MetricFlow's own Python, in a dbt project that has been built.

It reads a request's JSON from each line of its input, and prints the rows or else the error.
"""

import json
import sys
from contextlib import redirect_stdout
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from dbt_metricflow.cli.cli_configuration import CLIConfiguration
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest


def cell(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return float(f"{value:.10g}") if isinstance(value, float | Decimal) else value


def answer(engine: MetricFlowEngine, request: dict[str, Any]) -> dict[str, Any]:
    for key in request.keys() & {"time_constraint_start", "time_constraint_end"}:
        request[key] = datetime.fromisoformat(request[key])
    try:
        table = engine.query(MetricFlowQueryRequest.create(**request)).result_df
    except Exception as error:  # it has no base class of its own for a query that it refuses
        return {"error": " ".join(str(error).split())[:200]}
    names = list(table.column_names)
    # Steward's order: the period, the groups as asked, then the metrics.
    asked = [*request.get("group_by_names", ()), *request.get("metric_names", ())] or names
    return {"rows": [[cell(row[names.index(name)]) for name in asked] for row in table.rows]}


if __name__ == "__main__":
    output = sys.stdout
    with redirect_stdout(sys.stderr):
        configuration = CLIConfiguration()
        configuration.setup()
        for line in sys.stdin:
            print(json.dumps(answer(configuration.mf, json.loads(line))), file=output, flush=True)
