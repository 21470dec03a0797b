from pathlib import Path
from tempfile import TemporaryDirectory

import click

from reflect.cli.tour import Tour
from reflect.home import Home

SECTION = "Set up"


@click.command("demo")
@click.pass_obj
def command(home: Home) -> None:
    """Watch a correction be taught, recalled and replayed.

    It runs in a scratch folder, needs no network and costs nothing.
    """
    with TemporaryDirectory(prefix="reflect-demo-") as folder:
        Tour(home, Path(folder)).run()
