"""Finds tables and passages by their words and their meaning, within what a subject may see."""

from steward.catalog.search.engine import Search
from steward.catalog.search.items import Hit, Item, Source
from steward.catalog.visibility import Scope

__all__ = ["Hit", "Item", "Scope", "Search", "Source"]
