"""Recipes: saved sequences of questions and queries, with parameters and checks."""
