"""The memory browser: a loopback HTTP server, and the page in `static/`."""
