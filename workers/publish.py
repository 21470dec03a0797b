"""Write the files that projections keep, such as ledgers and the graph file."""

from reflect.files import locked, read_if_present, write_atomic
from reflect.home import Home
from reflect.projections.views import Views


def publish(home: Home, views: Views, *, everything: bool = False) -> None:
    """Write what lags or is missing. Slow files wait for `everything`."""
    with locked(home.lock("publish")):
        lagging = views.unwritten()
        for projection in views.projections:
            if projection.slow_files and not everything:
                continue
            for path, render in projection.files(home).items():
                if projection.name in lagging or not path.exists():
                    data = render()
                    if data != read_if_present(path):
                        write_atomic(path, data, mode=0o600, durable=False)
            if projection.name in lagging:
                views.mark_written(projection.name, lagging[projection.name])
