"""Seeded Turkish and Russian text with gold labels by construction, for the demo and the tests."""
