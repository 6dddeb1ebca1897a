"""Prints what `steward audit erase` will erase, or has erased."""

import typer

from steward.bot.cli.common import print_json
from steward.bot.service.erasure import Plan


def show_plan(plan: Plan, *, as_json: bool, is_done: bool) -> None:
    ids = sorted(plan.target.person.ids) if plan.target.person else []
    # Only a preview quotes names, so that the record of a finished erasure holds no erased words.
    notes = plan.notes if is_done else [*plan.notes, *plan.names]
    if as_json:
        print_json({"done": is_done, "ids": ids, "counts": plan.summary(), "notes": notes})
        return
    if len(ids) > 1:
        _print(f"These ids are one person: {', '.join(ids)}.")
    if plan.counts:
        _print("Erased:" if is_done else "This would erase:")
    else:
        _print("Nothing matches, so there is nothing to erase.")
    for line in plan.lines():
        _print(f"  {line}")
    for note in notes:
        _print(note)


def _print(line: str) -> None:
    """Ids and file names come from outside, and a terminal must not act on them."""
    typer.echo("".join(each if each.isprintable() else "\ufffd" for each in line))
