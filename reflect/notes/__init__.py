"""Markdown notes and their sidecars, as values."""
