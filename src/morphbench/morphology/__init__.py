"""Lemmas, suffixes and morphemes."""
