"""The home that reflect-kb 0.3 leaves behind."""

import shutil

from tests.support.places import FIXTURES

LEGACY = FIXTURES / "legacy-home"
# Two exchange-rate rules, an observation, a slot and a persona field had no note.
DATABASE_NOTES = 5


def install_legacy_home(user):
    shutil.copytree(LEGACY / "learnings", user.home.kb, dirs_exist_ok=True)
    shutil.copytree(LEGACY / "reflect", user.home.state, dirs_exist_ok=True)
    for path in (*user.home.kb.rglob("*"), *user.home.state.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    return user
