"""One client for any endpoint that speaks the OpenAI chat protocol."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from steward.core.errors import StewardError
from steward.core.settings.model import ModelSettings

if TYPE_CHECKING:
    import openai

Reply = TypeVar("Reply", bound=BaseModel)
Message = dict[str, str]

OPENAI_URL = "https://api.openai.com/v1"
_FENCED = re.compile(r"\s*```(?:json)?(.*)```\s*", re.DOTALL)


class ModelUnavailable(StewardError):
    """The message never quotes the endpoint's reply, which may repeat the prompt or the key."""


class BadModelReply(StewardError):
    """The model answered, but not in the form asked for."""


class ModelClient:
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.name = settings.name or ""

    def ping(self) -> None:
        self._send([{"role": "user", "content": "Reply with the word OK."}])

    def complete(self, messages: Sequence[Message], kind: type[Reply]) -> Reply:
        """Every field of `kind` must be required, as strict JSON schemas demand."""
        schema = {"name": kind.__name__, "schema": kind.model_json_schema(), "strict": True}
        formats: dict[str, dict[str, Any]] = {
            "json_schema": {"response_format": {"type": "json_schema", "json_schema": schema}},
            "json_object": {"response_format": {"type": "json_object"}},
            "none": {},
        }
        choices = getattr(self._send(messages, **formats[self.settings.json_mode]), "choices", None)
        if not choices or not choices[0].message:
            raise ModelUnavailable(
                f"The reply from {self._address} is not a chat completion. Check OPENAI_BASE_URL."
            )
        if choices[0].finish_reason == "length":
            raise BadModelReply("its reply was cut off at model.max_output_tokens")
        if choices[0].message.refusal or choices[0].finish_reason == "content_filter":
            raise BadModelReply("it declined to answer")
        text = str(choices[0].message.content or "")
        fenced = _FENCED.fullmatch(text)
        try:
            return kind.model_validate_json(fenced[1] if fenced else text)
        except ValidationError as error:
            raise BadModelReply("its reply was not the JSON asked for") from error

    def _send(self, messages: Sequence[Message], **options: Any) -> Any:
        import openai

        if self.settings.temperature is not None:
            options["temperature"] = self.settings.temperature
        if self._base_url == OPENAI_URL:  # some compatible servers reject the option
            options["store"] = False
        options |= {"messages": messages, "max_completion_tokens": self.settings.max_output_tokens}
        try:
            return self._client.chat.completions.create(model=self.name, **options)
        except openai.APITimeoutError as error:
            raise ModelUnavailable(
                f"The model at {self._address} did not answer within "
                f"{self.settings.timeout_seconds:g} seconds. Raise model.timeout_seconds."
            ) from error
        except openai.APIStatusError as error:
            raise ModelUnavailable(
                f"The model at {self._address} answered HTTP {error.status_code}. "
                + _FIXES.get(error.status_code, "Try again later, or run `steward doctor`.")
            ) from error
        except (openai.OpenAIError, ValueError) as error:
            raise ModelUnavailable(
                f"Cannot reach the model at {self._address}. "
                "Check OPENAI_BASE_URL, and that the server is running."
            ) from error

    @property
    def _base_url(self) -> str:
        return (self.settings.base_url or OPENAI_URL).rstrip("/")

    @property
    def _address(self) -> str:
        """Without a password or query string, since it is shown in chat."""
        return re.sub(r"(?<=//).*@|\?.*", "", self._base_url)

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        key = self.settings.api_key
        if key is None and self._base_url == OPENAI_URL:
            raise ModelUnavailable(
                "A model is named but has no address or key. "
                "Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local model."
            )
        return openai.OpenAI(
            base_url=self._base_url,
            api_key=key.get_secret_value() if key else "unused",
            timeout=self.settings.timeout_seconds,
            max_retries=self.settings.retries,
        )


_FIXES = {
    400: "Check the model's name, and try another model.json_mode.",
    401: "Check OPENAI_API_KEY.",
    403: "Check that OPENAI_API_KEY may use this model.",
    404: "Check STEWARD_MODEL, and that OPENAI_BASE_URL ends with /v1.",
    429: "Its rate limit or quota is used up; try again later.",
}
