"""Add, change and index notes, and keep their files in step with the log."""
