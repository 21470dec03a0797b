"""`python -m reflect.daemon`, which is started by whoever first needs it."""

import os

from reflect.daemon.server import serve
from reflect.home import Home

if __name__ == "__main__":
    # Our matrices are small, and a pool for them would spin on the cores that the agent needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    serve(Home())
    os._exit(0)  # without waiting for a model that is still loading
