"""Says what is wrong with a call's arguments, so that its agent can repair them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

MAX_PROBLEMS = 8
LONGEST_PROBLEM = 400
_NO_SUCH_FIELD = "There is no such field here. See the schema"


class _Problem(NamedTuple):
    place: tuple[str | int, ...]
    message: str


def problems_with(errors: Iterable[Mapping[str, Any]], sent: object) -> str:
    """Returns a line for each of pydantic's errors, with its place in what was sent."""
    found = _in_closest_form([_Problem(error["loc"], _message(error)) for error in errors], sent)
    lines = (f"{'.'.join(map(str, place)) or 'body'}: {message}." for place, message in found)
    return "\n".join(line[:LONGEST_PROBLEM] for line in [*dict.fromkeys(lines)][:MAX_PROBLEMS])


def _message(error: Mapping[str, Any]) -> str:
    if error["type"] == "extra_forbidden":
        return _NO_SUCH_FIELD
    if error["type"] in ("model_type", "model_attributes_type"):
        name = error.get("ctx", {}).get("class_name", "its type")
        return f"Input should be an object. See {name} in the schema"
    return str(error["msg"]).removeprefix("Value error, ").removesuffix(".")


def _in_closest_form(problems: Sequence[_Problem], sent: Any) -> list[_Problem]:
    """Where a value may take several forms, keeps the problems of the one that it is nearest.

    Pydantic puts a form's name into the place, where it is told from a key by not being in `sent`.
    """
    here, inside, forms = [], defaultdict(list), defaultdict(list)
    for problem in problems:
        if not problem.place:
            here.append(problem)
            continue
        step, rest = problem.place[0], problem._replace(place=problem.place[1:])
        if _holds(sent, step):
            inside[step].append(rest)
        elif rest.place or problem.message != "Field required":
            forms[step].append(rest)
        else:
            here.append(problem)
    for step, within in inside.items():
        here += (
            each._replace(place=(step, *each.place))
            for each in _in_closest_form(within, sent[step])
        )
    by_form = [_in_closest_form(of_form, sent) for of_form in forms.values()]
    return here + min(by_form, key=_distance, default=[])


def _distance(problems: Sequence[_Problem]) -> tuple[bool, int, int]:
    """A form is furthest if the value is not of its type at all, and next if it lacks its keys."""
    unknown_keys = sum(each.message == _NO_SUCH_FIELD for each in problems)
    return not problems[0].place, unknown_keys, len(problems)


def _holds(sent: object, step: str | int) -> bool:
    """Whether the step is a key or an index of what was sent."""
    if isinstance(sent, dict):
        return step in sent
    return isinstance(sent, list) and isinstance(step, int)
