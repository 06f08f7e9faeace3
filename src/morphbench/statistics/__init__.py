"""Scores, intervals and comparisons, from the stored outcomes alone."""
