"""Runs of the background jobs."""

from reflect.events.payload import Payload


class JobRun(Payload):
    job: str
    started: str
    seconds: float = 0


class JobFinished(JobRun):
    """A job ran to its end."""

    TYPE = "job.finished"

    summary: str = ""


class JobFailed(JobRun):
    """A job raised an error. It runs again when it is next due."""

    TYPE = "job.failed"

    message: str = ""
