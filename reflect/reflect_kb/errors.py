"""`python -m reflect_kb.errors count|ack|append`, which the hooks of reflect-kb 0.3 call."""

import sys

from reflect.__main__ import main

if __name__ == "__main__":
    sys.argv.insert(1, "errors")
    sys.exit(main())
