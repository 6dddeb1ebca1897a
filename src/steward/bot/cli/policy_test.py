"""`steward policy test`: checks the active policy against expectations and physical copies."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from steward.bot.cli.common import (
    HERE,
    JsonOption,
    ProjectOption,
    open_project,
    operator,
    print_json,
)

if TYPE_CHECKING:
    from steward.bot.service.project import Project
    from steward.policy.oracle.cases import Case


def test(
    file: Annotated[
        Path | None, typer.Argument(help="Your cases. Default: every table as every person.")
    ] = None,
    scratch: Annotated[
        str | None,
        typer.Option(
            envvar="STEWARD_SCRATCH_URL",
            help="For a Postgres warehouse: a server on which to build the copies.",
        ),
    ] = None,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """Check that people get what you expect, and exactly what their own copy would give."""
    from steward.policy.oracle.cases import every_table, read_cases

    with open_project(project) as opened:
        catalog = opened.catalogs.current()
        cases = read_cases(file, catalog) if file else every_table(opened.policies)
        reports = _run(opened, cases, scratch)
    failed = [report for report in reports if report["problems"]]
    compared = sum(not report["not_compared"] for report in reports)
    if as_json:
        print_json({"failed": len(failed), "compared": compared, "cases": reports})
    else:
        for report in failed:
            typer.echo(f"FAILED as {report['as']}: {report['sql']}")
            typer.echo("\n".join(f"  {problem}" for problem in report["problems"]))
        for reason in dict.fromkeys(filter(None, (report["not_compared"] for report in reports))):
            typer.echo(f"Not compared with a copy: {reason}.")
        typer.echo(
            f"{len(reports) - len(failed)} passed, {len(failed)} failed; "
            f"{compared} compared with the person's copy."
        )
    raise typer.Exit(1 if failed else 0)


def _run(project: "Project", cases: Sequence["Case"], scratch: str | None) -> list[dict[str, Any]]:
    from steward.policy.oracle.cases import unmet
    from steward.policy.oracle.session import Oracle
    from steward.policy.oracle.verdict import reply_to
    from steward.policy.request import Request

    ids = list(dict.fromkeys(case.person for case in cases))
    key = project.key("mask")
    gateway, reports = project.gateway, []
    with Oracle(
        gateway, project.policies, project.pii.scrub, key, ids, operator(), scratch
    ) as oracle:
        for case in cases:
            request = Request(case.person, surface="eval", operator=operator())
            reply = reply_to(gateway, case.sql, request)
            difference, not_compared = oracle.compare(case.sql, case.person, reply)
            problems = [*unmet(case, reply), *filter(None, [difference])]
            reports.append(
                {
                    "as": case.person,
                    "sql": case.sql,
                    "problems": problems,
                    "not_compared": not_compared,
                }
            )
    return reports
