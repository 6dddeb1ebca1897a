"""An answer in the terminal."""

import re

import typer

from steward.agent.tasks.answer import Answer, Evidence, Language
from steward.bot.cli.common import print_json

MAX_ROWS_SHOWN = 40
EXIT_STATUS = {"failed": 1, "refused": 3}
# Warehouse text must not move the cursor or recolour the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(answer: Answer, as_json: bool) -> None:
    """Print it, and exit if it was refused or failed."""
    if as_json:
        print_json(answer.public_json())
    else:
        print_answer(answer)
    if status := EXIT_STATUS.get(answer.status):
        raise typer.Exit(status)


def print_answer(answer: Answer, *, with_sql: bool = True) -> None:
    from rich.console import Console
    from rich.text import Text

    from steward.agent.wording.small_print import small_print

    console = Console(soft_wrap=True)

    def line(text: str, style: str = "") -> None:
        console.print(Text(_CONTROL.sub("�", text), style))

    line(answer.text, "bold")
    for number, option in enumerate(answer.options, 1):
        line(f"  {number}. {option}")
    if answer.table and answer.table.rows:
        _print_table(answer.table, answer.language)
    for position, evidence in enumerate(answer.evidence):
        if with_sql and not (answer.files and position):  # the file has the rest
            line(f"\n{evidence.sql}\n", "cyan")
    for notice in small_print(answer):
        line(f"• {notice}", "dim")
    for suggestion in answer.suggestions:
        line(f"→ {suggestion}", "dim")
    if answer.delivery == "private":
        line("Delivered privately.", "dim")
    if (answer.evidence or answer.model_calls) and with_sql:  # a failed model leaves a trace
        receipt = f", receipt {answer.receipt}" if answer.receipt else ""
        version = f", catalog version {answer.catalog_version}" if answer.catalog_version else ""
        line(f"Answer {answer.id}{version}{receipt}", "dim")


def _print_table(evidence: Evidence, language: Language) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from steward.agent.wording.cells import format_rows

    shown = evidence.model_copy(update={"rows": evidence.rows[:MAX_ROWS_SHOWN]})
    more = len(evidence.rows) - len(shown.rows)
    table = Table(
        box=box.SIMPLE_HEAD, caption=f"{more:,} more rows; --json has all" if more else None
    )
    for position, name in enumerate(evidence.columns):
        is_number = any(isinstance(row[position], int | float) for row in shown.rows)
        header = Text(_CONTROL.sub("�", name))
        table.add_column(header, justify="right" if is_number else "left", overflow="fold")
    for row in format_rows(shown, language):
        table.add_row(*(Text(_CONTROL.sub("�", cell)) for cell in row))
    console = Console()
    Console(width=console.width if console.is_terminal else 10_000).print(table)
