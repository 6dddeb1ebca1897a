"""The configured model, with its fallback, within the daily budget."""

from collections.abc import Sequence

import sqlalchemy as sa
from pydantic import BaseModel

from steward.core.model.endpoint import Endpoint
from steward.core.model.replies import Completion, Message, ModelUnavailable
from steward.core.model.store import Ledger
from steward.core.settings.model import ModelSettings
from steward.core.telemetry import MODEL_TOKENS, stage


class ModelClient:
    def __init__(self, settings: ModelSettings, state: sa.Engine) -> None:
        self.settings = settings
        self.name = settings.name or ""
        self._ledger = Ledger(state)
        self._main = Endpoint(settings)
        self._fallback = Endpoint(settings.fallback) if settings.fallback else None

    def complete(self, messages: Sequence[Message], kind: type[BaseModel]) -> Completion:
        self._check_budget()
        try:
            completion = self._call(self._main, messages, kind)
        except ModelUnavailable:
            if self._fallback is None:
                raise
            return self._call(self._fallback, messages, kind)
        if completion.ending == "declined" and self._fallback:
            second = self._call(self._fallback, messages, kind)
            return second._replace(usage=completion.usage + second.usage)
        return completion

    def _call(
        self, endpoint: Endpoint, messages: Sequence[Message], kind: type[BaseModel]
    ) -> Completion:
        with stage("model") as call:
            completion = endpoint.complete(messages, kind)
            call.note(model=endpoint.name, tokens=completion.usage.tokens)
        MODEL_TOKENS.inc(completion.usage.tokens)
        self._ledger.add(endpoint.name, completion.usage)
        return completion

    def _check_budget(self) -> None:
        budget = self.settings.budget
        if not (budget.daily_tokens or budget.daily_cost):
            return
        spent = self._ledger.today()
        limits = {"daily_tokens": spent.tokens, "daily_cost": spent.cost}
        for name, amount in limits.items():
            if (limit := getattr(budget, name)) and amount >= limit:
                raise ModelUnavailable(
                    f"Today's model budget is used up (model.budget.{name}). It renews at "
                    "midnight UTC. Ask “help” for the phrasings that need no model."
                )
