"""One module a command. `a-b` is `command` in `a_b.py`; `SECTION` places it in the help."""
