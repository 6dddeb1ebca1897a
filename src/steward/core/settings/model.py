from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr

from steward.core.documents import Document

Provider = Literal["openai", "azure", "claude", "gemini", "deepseek", "qwen", "local"]
JsonMode = Literal["json_schema", "json_object", "none"]


class Prices(Document):
    """Of a million tokens, in any one currency."""

    input: NonNegativeFloat = 0
    cached_input: NonNegativeFloat | None = None
    output: NonNegativeFloat = 0


class EndpointSettings(Document):
    name: str | None = None
    provider: Provider | None = None  # default: by the address
    base_url: str | None = None
    api_key: SecretStr | None = None
    timeout_seconds: PositiveFloat = 120
    retries: NonNegativeInt = 1
    max_output_tokens: PositiveInt = 4000
    temperature: float | None = None  # reasoning models reject it, so it is sent only if set
    json_mode: JsonMode | None = None  # default: the provider's
    prices: Prices = Prices()


class Budget(Document):
    steps: PositiveInt = 8  # of one attempt
    attempts: int = Field(5, ge=1, le=5)
    tokens: PositiveInt = 150_000  # of one question, like the seconds
    seconds: PositiveFloat = 180
    daily_tokens: PositiveInt | None = None
    daily_cost: PositiveFloat | None = None


class ModelSettings(EndpointSettings):
    share_rows: bool = True  # false keeps every warehouse value out of prompts
    voting: Literal["when_needed", "always", "never"] = "when_needed"
    budget: Budget = Budget()
    fallback: EndpointSettings | None = None
