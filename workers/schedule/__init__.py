"""The background jobs, and all that runs them."""
