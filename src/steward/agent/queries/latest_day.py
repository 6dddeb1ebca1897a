"""The catalog's own today, for data that has stopped growing. It is the same for everyone."""

import time
from datetime import date

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import date_range_sql
from steward.agent.queries.mandatory_filters import with_mandatory_filters
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Question
from steward.agent.tasks.intent import Measure
from steward.agent.wording.wording import Wording
from steward.catalog.entries import Latest
from steward.catalog.search import Search
from steward.catalog.snapshot import Snapshot
from steward.core.settings import Settings
from steward.policy.gateway import Gateway
from steward.policy.request import Request, SystemSubject
from steward.policy.store import PolicyStore

KEPT_SECONDS = 600
_SUBJECT = SystemSubject("catalog")


class LatestDay:
    def __init__(
        self, gateway: Gateway, policies: PolicyStore, settings: Settings, search: Search
    ) -> None:
        self._gateway = gateway
        self._policies = policies
        self._settings, self._search = settings, search
        self._kept: tuple[object, date | None] = (None, None)

    def of(self, catalog: Snapshot) -> date | None:
        setting = catalog.conventions.today
        if not isinstance(setting, Latest):
            return setting
        key = (catalog.version, self._gateway.data_version(), time.monotonic() // KEPT_SECONDS)
        kept_key, day = self._kept
        if kept_key != key:
            day = self._query(catalog, setting.latest)
            self._kept = (key, day)
        return day

    def _query(self, catalog: Snapshot, metric: str) -> date | None:
        access = self._policies.system_access(_SUBJECT)
        scope = Scope(Question("", str(_SUBJECT)), access, self._settings, self._search)
        sql = date_range_sql(Compilation(Wording(scope, "en")), Measure(metric=metric))
        spelt = scope.spellings.matched_in
        sql = sql and with_mandatory_filters(sql, catalog, bool, spelt=spelt)[0]
        newest = self._gateway.run(sql, Request(_SUBJECT)).rows[0][1] if sql else None
        return date.fromisoformat(str(newest)[:10]) if newest else None
