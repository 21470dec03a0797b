"""Turning the friction in recent sessions into GitHub issues."""
