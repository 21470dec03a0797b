"""Search through the entity graph: by neighbourhood (`local`) or by community (`global`)."""
