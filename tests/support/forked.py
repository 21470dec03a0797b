"""Run a function in a child process, where it may be capped, confined or killed."""

import os
import sys
import traceback
from tempfile import TemporaryFile

FULL_SIZE = bool(os.environ.get("REFLECT_TEST_STRESS"))  # `make stress`


class Forked:
    """Forking skips Python's start-up, so a kill lands in the work rather than in the imports."""

    def __init__(self, work):
        self.report = TemporaryFile()  # noqa: SIM115 - closed by `wait`
        self.pid = os.fork()
        if self.pid == 0:
            os._exit(self._run(work))

    def _run(self, work):
        try:
            work()
        except SystemExit as stop:
            return stop.code or 0
        except BaseException:  # noqa: BLE001 - the parent shows it
            os.write(self.report.fileno(), traceback.format_exc().encode(errors="replace"))
            return 70
        finally:
            sys.stdout.flush()
        return 0

    def wait(self):
        """The exit code, or minus the signal. An exception in the child fails the test."""
        code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self.report:
            self.report.seek(0)
            failure = self.report.read().decode()
        assert not failure, failure
        return code
