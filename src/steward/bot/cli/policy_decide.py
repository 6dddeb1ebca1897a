"""`steward policy decide`: settles what a change in the warehouse has left waiting."""

from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import HERE, JsonOption, ProjectOption, by_person, print_json
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.policy.admin.decisions import Waiting


def decide(
    name: Annotated[str | None, typer.Argument(help="TABLE or TABLE.COLUMN.")] = None,
    same: Annotated[
        bool, typer.Option("--same", help="It is the same data: restrict it in the same way.")
    ] = False,
    unrelated: Annotated[
        bool, typer.Option("--unrelated", help="It is other data: treat it like any new data.")
    ] = False,
    clear_stale: Annotated[
        bool, typer.Option("--clear-stale", help="Remove the names that the warehouse has lost.")
    ] = False,
    as_json: JsonOption = False,
    project: ProjectOption = HERE,
) -> None:
    """List the new tables and columns that are hidden as stand-ins, or decide on one."""
    from steward.bot.cli.policy_support import activate, open_for_policy, show_diff
    from steward.bot.service.decisions import active_state, tag_like_origins
    from steward.core.documents import parse_yaml, validate
    from steward.policy.admin import decisions
    from steward.policy.admin.rewriting import rewritten
    from steward.policy.file import PolicyFile

    if (same and unrelated) or (name is not None) != (same or unrelated):
        raise ConfigError("Give a table or column with either --same or --unrelated.")
    with open_for_policy(project) as opened:
        state = active_state(opened)
        if name is None and not clear_stale:
            _list_waiting(decisions.waiting(state), as_json=as_json)
            return
        before, text = opened.policies.head().version, opened.policies.text()
        document, reasons = parse_yaml(text, "the active policy"), []
        if name is not None:
            stand_ins = decisions.stand_ins_called(name, state)
            if same:
                tag_like_origins(opened, by_person(), stand_ins)
            decisions.decide(document, stand_ins, state, same=same)
            reasons.append(decisions.reason_for(name, same=same))
            state = opened.policies.state_of(validate(PolicyFile, document, "the decision"))
        if clear_stale:
            decisions.clear_stale_names(document, state)
            reasons.append(decisions.CLEARED_STALE_NAMES)
        activate(opened, rewritten(text, document), "decide", ". ".join(reasons), as_json=as_json)
        if not as_json and (after := opened.policies.head().version) != before:
            show_diff(opened, before, after, as_json=False)


def _list_waiting(waiting: "Waiting", *, as_json: bool) -> None:
    from steward.bot.cli.policy_support import echo

    if as_json:
        stand_ins = [
            {
                "name": each.stand_in.name,
                "origins": [origin.name for origin in each.stand_in.origins],
                "hidden_from": each.roles,
                "found_at": each.stand_in.found_at.isoformat(),
            }
            for each in waiting.stand_ins
        ]
        print_json({"stand_ins": stand_ins, "stale": [each.text for each in waiting.stale]})
    else:
        echo(*(list(waiting.warnings()) or ["Nothing waits for a decision."]))
