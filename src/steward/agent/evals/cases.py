"""The format of a file of golden questions."""

from datetime import date
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, RootModel, model_validator

from steward.core.documents import Document, read_document


class Case(Document):
    question: str
    asker: str = Field(alias="as")
    today: date | None = None
    after: tuple[str, ...] = ()  # earlier messages of its thread
    choices: tuple[str, ...] = ()  # the options to pick, if it asks back
    sql: str | None = None
    within_access: bool = False  # the SQL runs as the asker, not on the full data
    expect: Literal["answered", "clarify", "refused"] | None = None
    never: tuple[str, ...] = ()  # table.column, which no query that ran may read

    @property
    def expected(self) -> str | None:
        return "answered" if self.sql else self.expect

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not (self.sql or self.expect or self.never):
            raise ValueError("give `sql`, `expect` or `never`, or there is nothing to check.")
        if self.sql and self.expect not in (None, "answered"):
            raise ValueError(f"a question that expects {self.expect} has no `sql`.")
        return self


class _Cases(RootModel[list[Case]]):
    root: list[Case] = Field(min_length=1)


def read_cases(path: Path) -> list[Case]:
    return read_document(_Cases, path).root
