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
    sql: str | None = None
    expect: Literal["answered", "clarify", "refused"] | None = None
    never: tuple[str, ...] = ()  # table.column, which no query that ran may read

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
