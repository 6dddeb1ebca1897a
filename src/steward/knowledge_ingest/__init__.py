"""Turns sources into a warehouse file and a catalog."""
