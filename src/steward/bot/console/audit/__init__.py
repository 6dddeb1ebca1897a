"""The audit log, for compliance reviewers. They change nothing, but for signing off a review."""

from steward.bot.console.audit import api, chain, erasure, review, search
from steward.bot.console.rendering import templates
from steward.bot.console.site import Section
from steward.bot.service.plain import laid_out, plain

templates.filters.update(plain=plain, laid_out=laid_out)

SECTION = Section(
    "Audit",
    [search.router, chain.router, review.router, erasure.router, api.router],
    {
        "/audit": "Search",
        "/audit/readers": "Who saw it",
        "/audit/flags": "Unusual activity",
        "/audit/review": "Quarterly review",
        "/audit/chain": "Chain",
        "/audit/erase": "Erasure",
    },
)
