"""Give the daemon a prompt early, so that it ranks on one core while the hook works on another."""

from reflect.hooks.visit import Visit


def run(visit: Visit) -> None:
    moment = visit.moment
    if moment.kind == "prompt" and moment.prompt and moment.injects:
        from reflect.daemon import client

        client.foresee(visit.home, visit.query(moment.prompt), visit.now)
