"""Reads the words that say on which date a level stands."""
