"""The append-only log and the types of its events."""
