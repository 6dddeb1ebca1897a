"""One model at one address."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from steward.core.model.replies import Completion, Message, ModelUnavailable, Usage
from steward.core.settings.model import EndpointSettings
from steward.core.settings.providers import Habits, habits_of

if TYPE_CHECKING:
    import openai

CHARACTERS_A_TOKEN = 3
_NO_KEY = (
    "Steward has no key that is known to be for this address. Write `api_key` together with "
    "`base_url` or `provider` in steward.yaml, or else set only OPENAI_BASE_URL and OPENAI_API_KEY."
)
_FIXES = {
    400: "Check the model's name, and try another model.json_mode.",
    401: "Check its key: `api_key` in steward.yaml, or else OPENAI_API_KEY.",
    403: "Check that its key may use this model.",
    404: "Check STEWARD_MODEL, and that OPENAI_BASE_URL ends with /v1.",
    429: "Its rate limit or quota is used up; try again later.",
}


def _is_closed(schema: Any) -> bool:
    """Whether every object requires all its fields and takes no others, as strict mode demands."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        is_whole = set(schema.get("required", ())) == set(schema.get("properties", ()))
        if not is_whole or schema.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, schema.values()))


class Endpoint:
    def __init__(self, settings: EndpointSettings) -> None:
        self._settings = settings
        self.name = settings.name or ""

    def complete(self, messages: Sequence[Message], kind: type[BaseModel] | None) -> Completion:
        reply = self._send(messages, self._options(kind))
        choices = getattr(reply, "choices", None)
        if not choices or not choices[0].message:
            raise ModelUnavailable(
                f"The reply from {self._address} is not a chat completion. Check OPENAI_BASE_URL."
            )
        message, reason = choices[0].message, choices[0].finish_reason
        content = str(message.content or "")
        usage = self._usage(reply.usage, messages, content)
        if message.refusal or reason == "content_filter":
            return Completion(self.name, "", "declined", usage)
        return Completion(
            self.name, content, "cut_off" if reason == "length" else "complete", usage
        )

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        with self._explained():
            reply = self._client.embeddings.create(
                model=self.name, input=list(texts), encoding_format="float"
            )
        found = getattr(reply, "data", None) or []
        if len(found) != len(texts):
            raise ModelUnavailable(f"{self._address} did not return one embedding for each text.")
        return [item.embedding for item in sorted(found, key=lambda item: item.index or 0)]

    def _options(self, kind: type[BaseModel] | None) -> dict[str, Any]:
        habits = self._habits
        options: dict[str, Any] = {habits.limit_option: self._settings.max_output_tokens}
        if self._settings.temperature is not None:
            options["temperature"] = self._settings.temperature
        if habits.takes_store:
            options["store"] = False
        if kind and habits.json_mode != "none":
            options["response_format"] = {"type": habits.json_mode}
        if kind and habits.json_mode == "json_schema":
            schema = kind.model_json_schema()
            named = {"name": kind.__name__, "schema": schema, "strict": _is_closed(schema)}
            options["response_format"]["json_schema"] = named
        return options

    def _usage(self, told: Any, messages: Sequence[Message], content: str) -> Usage:
        """A server that reports none must still count against the budgets."""
        sent = sum(len(message["content"]) for message in messages) // CHARACTERS_A_TOKEN
        sent = getattr(told, "prompt_tokens", None) or sent
        written = getattr(told, "completion_tokens", None) or len(content) // CHARACTERS_A_TOKEN
        cached = getattr(getattr(told, "prompt_tokens_details", None), "cached_tokens", None) or 0
        prices = self._settings.prices
        again = prices.input if prices.cached_input is None else prices.cached_input
        cost = (sent - cached) * prices.input + cached * again + written * prices.output
        return Usage(
            input_tokens=sent, cached_tokens=cached, output_tokens=written, cost=cost / 1_000_000
        )

    def _send(self, messages: Any, options: dict[str, Any]) -> Any:
        with self._explained():
            return self._client.chat.completions.create(
                model=self.name, messages=messages, **options
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import openai

        try:
            yield
        except openai.APITimeoutError as error:
            raise ModelUnavailable(
                f"The model at {self._address} did not answer within "
                f"{self._settings.timeout_seconds:g} seconds. Raise model.timeout_seconds."
            ) from error
        except openai.APIStatusError as error:
            fix = _FIXES.get(error.status_code, "Try again later, or run `steward doctor`.")
            if error.status_code in (401, 403) and not self._settings.api_key:
                fix = _NO_KEY
            raise ModelUnavailable(
                f"The model at {self._address} answered HTTP {error.status_code}. {fix}"
            ) from error
        except (openai.OpenAIError, ValueError) as error:
            raise ModelUnavailable(
                f"Cannot reach the model at {self._address}. "
                "Check OPENAI_BASE_URL, and that the server is running."
            ) from error

    @cached_property
    def _habits(self) -> Habits:
        return habits_of(self._settings)

    @property
    def _address(self) -> str:
        """Without a password or query string, since it is shown in chat."""
        return re.sub(r"(?<=//).*@|\?.*", "", self._habits.base_url)

    @cached_property
    def _client(self) -> "openai.OpenAI":
        import openai

        key = self._settings.api_key
        if not key and self._settings.provider and not self._settings.base_url:
            raise ModelUnavailable(f"Cannot use the model at {self._address}. {_NO_KEY}")
        if not key and not self._settings.base_url:
            raise ModelUnavailable(
                "A model is named but has no address or key. "
                "Set OPENAI_API_KEY, or OPENAI_BASE_URL for a local model."
            )
        secret = key.get_secret_value() if key else "unused"
        return openai.OpenAI(
            base_url=self._habits.base_url,
            api_key=secret,
            # The SDK would otherwise prefer a key that it finds in OPENAI_CUSTOM_HEADERS.
            default_headers={"Authorization": f"Bearer {secret}"},
            timeout=self._settings.timeout_seconds,
            max_retries=self._settings.retries,
        )
