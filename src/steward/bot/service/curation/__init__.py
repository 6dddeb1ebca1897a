"""Changing definitions as a named person: try an edit out, then save it or take it as a patch."""

from steward.bot.service.curation.curator import Curator, NeedsReview
from steward.bot.service.curation.trial import Trial

__all__ = ["Curator", "NeedsReview", "Trial"]
