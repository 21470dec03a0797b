"""Rank notes and decide which to inject. Read-only."""
