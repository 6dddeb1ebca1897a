"""Runs in MetricFlow's own Python, in a parsed dbt project. Turns requests into their SQL."""

import json
import sys
from contextlib import redirect_stdout
from datetime import datetime
from typing import Any

from dbt_metricflow.cli.cli_configuration import CLIConfiguration
from metricflow.engine.metricflow_engine import MetricFlowEngine, MetricFlowQueryRequest


def sql_of(engine: MetricFlowEngine, request: dict[str, Any]) -> str:
    for key in request.keys() & {"time_constraint_start", "time_constraint_end"}:
        request[key] = datetime.fromisoformat(request[key])
    return engine.explain(MetricFlowQueryRequest.create(**request)).sql_statement.sql


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        configuration = CLIConfiguration()
        configuration.setup()
        requests = json.load(sys.stdin)
        statements = {kind: sql_of(configuration.mf, each) for kind, each in requests.items()}
    json.dump(statements, sys.stdout)
