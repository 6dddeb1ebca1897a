"""A recipe as it is written in YAML, and stored. A change needs a migration."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from steward.agent.saved.recipe.tasks import Argument
from steward.agent.tasks import intent
from steward.agent.tasks.answer import Language
from steward.agent.tasks.period_specs import PeriodSpec
from steward.catalog.entries import Names
from steward.catalog.words import value_key
from steward.core.documents import Document

MAX_STEPS = 12
LONGEST_NAME = 80
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
SLOT = re.compile(r"\{(\w+)\}")


class _Part(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Parameter(_Part):
    default: Annotated[str, Field(max_length=200)] = ""
    kind: Literal["value", "period", "number"] = "value"
    period: PeriodSpec | None = None  # the default of a period, once it has been read

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if not (self.default or (self.period and self.kind == "period")):
            raise ValueError("give a default")
        if self.kind == "number" and not NUMBER.fullmatch(self.default):
            raise ValueError("the default must be a number")
        return self

    @property
    def argument(self) -> Argument:
        """The default, as a run takes it."""
        if self.kind == "number":
            return number_of(self.default)
        return self.period if self.period and self.kind == "period" else self.default


def number_of(text: str) -> int | float:
    return float(text) if "." in text else int(text)


class Check(_Part):
    """Of a step's main table. Its figure is its last column."""

    min_rows: int | None = None
    max_rows: int | None = None
    min: float | None = None
    max: float | None = None
    no_empty: bool = False  # no cell is NULL
    adds_up_to: int | None = None  # an earlier step, whose figures have the same sum


class Step(_Part):
    ask: Names = ()  # a question, then any follow-ups
    task: dict[str, Any] | None = None  # what runs, with `{name}` in each parameter's place
    sql: str = ""
    choices: dict[str, str] = {}  # what its author picked when asked back
    check: Check = Check()

    @property
    def words(self) -> str:
        """Its questions and its task as text, which holds each of its slots and names."""
        return " ".join([*self.ask, json.dumps(self.task, ensure_ascii=False) if self.task else ""])

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.ask or self.task) == bool(self.sql):
            raise ValueError("give one of `ask`, `task` and `sql`")
        return self


def _as_parameter(value: Any) -> Any:
    return value if isinstance(value, dict | Parameter) else {"default": str(value)}


def _as_step(value: Any) -> Any:
    return {"ask": value} if isinstance(value, str) else value


class Recipe(_Part):
    name: Annotated[str, Field(max_length=LONGEST_NAME, pattern=r"[^\W_]")]
    description: Annotated[str, Field(max_length=1000)] = ""
    language: Language = "en"  # of the choices
    parameters: dict[str, Annotated[Parameter, BeforeValidator(_as_parameter)]] = {}
    steps: Annotated[
        tuple[Annotated[Step, BeforeValidator(_as_step)], ...],
        Field(min_length=1, max_length=MAX_STEPS),
    ]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        for number, step in enumerate(self.steps, 1):
            for name in set(SLOT.findall(step.words)) - self.parameters.keys():
                raise ValueError(f"step {number} uses {{{name}}}, which is not under `parameters`")
            for name in SLOT.findall(" ".join(step.ask)):
                if not self.parameters[name].default:
                    raise ValueError(f"step {number} asks with {{{name}}}, so give it a `default`")
            if step.check.adds_up_to is not None and not 0 < step.check.adds_up_to < number:
                raise ValueError(f"step {number}: adds_up_to must be an earlier step's number")
        texts = " ".join(f"{step.words} {step.sql}" for step in self.steps)
        for name in self.parameters:
            if f"{{{name}}}" not in texts and f":{name}" not in texts:
                raise ValueError(f"no step uses the parameter '{name}'")
        return self

    @property
    def key(self) -> str:
        return value_key(self.name)


Reading = tuple[intent.Field, intent.Scalar]


class Reach(Document):
    """What a recipe gives away, found by running it. Only those who may see it all are shown it."""

    sources: dict[str, tuple[str, ...]] = {}
    values: tuple[tuple[Reading, ...], ...] = ()  # each in its words, with what it could be
    defaults: dict[str, tuple[Reading, ...]] = {}  # likewise, by parameter
