"""Give the daemon a prompt early, so that it ranks on one core while the hook works on another."""

from reflect.daemon import client
from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    if visit.moment.prompt and visit.moment.injects:
        client.foresee(visit.home, visit.query(visit.moment.prompt), visit.now)
