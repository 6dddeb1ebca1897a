"""What outlives a question: every question's `Work` reaches it through here."""

from dataclasses import dataclass

from steward.agent.analyses.recipe.store import RecipeStore
from steward.agent.memory.store import MemoryStore
from steward.agent.sanity.recent_days import RecentDays
from steward.agent.today import LatestDay
from steward.audit.log import AuditLog
from steward.catalog.documents.store import DocumentStore
from steward.catalog.search import Search
from steward.core.settings import Settings
from steward.policy.gateway import Gateway
from steward.policy.pii import PiiScanner


@dataclass(frozen=True)
class Services:
    gateway: Gateway
    audit: AuditLog
    pii: PiiScanner
    settings: Settings
    search: Search
    documents: DocumentStore
    memory: MemoryStore
    recipes: RecipeStore
    latest: LatestDay
    recent: RecentDays
