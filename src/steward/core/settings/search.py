from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from steward.core.documents import Document


class SearchSettings(Document):
    # auto: a local model, if the extra is installed and there is enough to search.
    embeddings: Literal["auto", "local", "provider", "off"] = "auto"
    model: str | None = None  # of embeddings
    model_folder: Path | None = None  # a local model's files, in place of a download
    cache_folder: Path | None = None
    stale_after_days: int = Field(7, ge=0)  # then the warehouse is asked for values and dates
    context_tokens: int = Field(8_000, ge=1_000)  # of what a chat model is told about the data

    @field_validator("embeddings", mode="before")
    @classmethod
    def _off(cls, given: object) -> object:
        """YAML may read `off` as false."""
        return "off" if given is False else given

    @model_validator(mode="after")
    def _names_model(self) -> Self:
        if self.embeddings == "provider" and not self.model:
            raise ValueError("`embeddings: provider` needs `model`, the embedding model's name")
        return self
