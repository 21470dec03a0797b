"""Event types, by subject. Every module here is loaded by `payload.known_types`."""
