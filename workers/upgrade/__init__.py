"""Taking over what reflect-kb 0.3 left on a machine."""
