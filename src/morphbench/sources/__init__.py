"""Fetching data, and reading each file format."""
