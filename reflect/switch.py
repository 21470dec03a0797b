"""Whether the person has switched reflect off."""

from reflect.home import Home
from reflect.project import Project


def is_off(home: Home, project: Project | None = None) -> bool:
    return (home.state / "off").exists() or (project is not None and not project.enabled)
