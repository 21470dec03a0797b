"""Failures worded for the person who will read them."""


class ReflectError(Exception):
    """Says what happened and what to do. Shown as one line, without a traceback."""


class BadInput(ReflectError):
    """A file, flag or request that cannot be used as it is."""


class OverLimit(BadInput):
    """Input past a documented limit."""


class NotFound(ReflectError):
    """Nothing has that name."""


class Conflict(ReflectError):
    """The change would overwrite something."""


class Busy(ReflectError):
    """Another process holds the lock."""


class Unavailable(ReflectError):
    """A program, model or server that the work needs is missing."""


class DamagedMidway(ReflectError):
    """Work met a damaged database after it had stored something, so it is not simply redone."""

    def __init__(self) -> None:
        super().__init__("a damaged database cut this short; `reflect log` shows what was stored")
