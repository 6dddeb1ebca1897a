from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, SecretStr

from steward.core.documents import Document


class ModelSettings(Document):
    name: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    timeout_seconds: PositiveFloat = 120
    retries: NonNegativeInt = 1
    max_output_tokens: PositiveInt = 4000
    temperature: float | None = None  # reasoning models reject it, so it is sent only if set
    json_mode: Literal["json_schema", "json_object", "none"] = "json_schema"
    share_rows: bool = True  # false keeps every warehouse value out of prompts
