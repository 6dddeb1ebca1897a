from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from steward.core.documents import Document


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_source(value: Any) -> Any:
    return {"path": value} if isinstance(value, str) else value


class Source(Document):
    """A file or folder to ingest, with the options that the command takes as flags."""

    path: Annotated[str, Field(min_length=1)]  # in steward.yaml, it starts at the project folder
    kind: str | None = None  # default: told from each file's name and content
    access: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()  # who may read a document
    dialect: str | None = None  # of its SQL; default: the warehouse's
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None


class IngestSettings(Document):
    sources: tuple[Annotated[Source, BeforeValidator(_as_source)], ...] = ()
