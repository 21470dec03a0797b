"""One memory across machines: exchanging note events with a shared log in Postgres."""
