"""The product as people install it, run beside packages that have our folders' names."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.places import ROOT
from tests.support.user import git

# Read before the scratch home replaces it: pip needs the machine's own way to its index.
PIP_ENVIRONMENT = dict(os.environ)


def pip(*args):
    argv = [sys.executable, "-m", "pip", *map(str, args)]
    done = subprocess.run(argv, env=PIP_ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture
def source(tmp_path):
    """A repository of the files that a clone would have."""
    unwanted = (".venv*", ".git", ".ci", "build", "tests", "*.egg-info", "__pycache__", ".*_cache")
    copy = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(*unwanted))
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Release"]):
        git(copy, *step)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_runs_from_an_install(source, tmp_path, way):
    venv = tmp_path / "a venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    quick = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")
    pip(
        "wheel",
        *quick,
        "--wheel-dir",
        tmp_path,
        source if way == "wheel" else f"git+{source.as_uri()}",
    )
    pip("--python", venv / "bin" / "python", "install", "--no-deps", *tmp_path.glob("*.whl"))
    shutil.rmtree(source)
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    installed = {path.name for path in packages.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"reflect", "reflect_kb"}
    borrowed = [path for path in [*site.getsitepackages(), *sys.path] if "site-packages" in path]
    (packages / "dependencies.pth").write_text("\n".join(borrowed))
    for name in ("events", "workers", "projections"):
        Path(name).mkdir()
        Path(name, "__init__.py").write_text("raise SystemExit('the wrong package')")

    env = os.environ | {"PYTHONPATH": str(Path.cwd())}
    done = subprocess.run(
        [venv / "bin" / "reflect", "demo"], env=env, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert "byte for byte" in done.stdout
    assert not (Path.home() / ".reflect").exists()
