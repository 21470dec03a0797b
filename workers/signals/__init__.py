"""What follows from signals, and the searches for those that no hook saw."""
