"""The import name of reflect-kb 0.3, kept for `python -m reflect_kb.errors`."""
