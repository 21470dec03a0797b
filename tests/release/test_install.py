"""The product as people install it: by the README, from a wheel and from a git URL."""

import json
import os
import re
import shlex
import shutil
import site
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution
from pathlib import Path

import pytest
from uv import find_uv_bin

from reflect import __version__
from reflect.workers.install import updating
from tests.support.places import PARTS, REFLECT, ROOT
from tests.support.user import git

# Read before the scratch home replaces it: pip needs the machine's own way to its index.
PIP_ENVIRONMENT = dict(os.environ)
MAKE = shutil.which("make")


def pip(*args):
    argv = [sys.executable, "-m", "pip", *map(str, args)]
    done = subprocess.run(argv, env=PIP_ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def borrowing_venv(venv):
    """A new environment that sees our dependencies. Returns its own folder of packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": venv}))
    borrowed = [path for path in [*site.getsitepackages(), *sys.path] if "site-packages" in path]
    (packages / "dependencies.pth").write_text("\n".join(borrowed))
    return packages


@pytest.fixture
def source(tmp_path):
    """A repository of the files that a clone would have."""
    unwanted = (".venv*", ".git", ".ci", "build", "tests", "*.egg-info", "__pycache__", ".*_cache")
    copy = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(*unwanted))
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Release"]):
        git(copy, *step)
    return copy


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_runs_beside_packages_that_have_our_folders_names(source, tmp_path, way):
    packages = borrowing_venv(venv := tmp_path / "a venv")
    stale = source / "build/lib/reflect/deleted.py"
    stale.parent.mkdir(parents=True)
    stale.touch()
    quick = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")
    pip(
        "wheel",
        *quick,
        "--wheel-dir",
        tmp_path,
        source if way == "wheel" else f"git+{source.as_uri()}",
    )
    pip("--python", venv / "bin" / "python", "install", "--no-deps", "-I", *tmp_path.glob("*.whl"))
    shutil.rmtree(source)
    installed = {path.name for path in packages.iterdir() if not path.suffix}
    assert installed == {"reflect", "reflect_kb"}
    assert not (packages / "reflect" / stale.name).exists()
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


@pytest.mark.parametrize("way", ["clone", "git"])
def test_update_installs_the_next_commit(user, source, tmp_path, way):
    if not (PARTS / "wheels").is_dir():
        pytest.skip("the dependencies' wheels are absent; see .ci/install/wheels")
    (tmp_path / "bin" / "uv").symlink_to(find_uv_bin())
    env = os.environ | {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(PARTS / "wheels")}
    git(tmp_path, "clone", source, "a clone")
    origin = tmp_path / "a clone" if way == "clone" else f"git+{source.as_uri()}"
    install = ["uv", "tool", "install", "--python", sys.executable, origin]
    subprocess.run(install, env=env, check=True)
    reflect = user.folder / ".local/bin/reflect"
    (source / "reflect/__init__.py").write_text('__version__ = "9.0.0"\n')
    git(source, "commit", "--all", "--message", "Next")
    done = subprocess.run([reflect, "update"], env=env, capture_output=True, text=True)
    assert "Installed reflect 9.0.0, in place of" in done.stdout, done.stderr


def test_update_by_pip_installs_a_commit_that_keeps_the_version(source, tmp_path):
    if not (PARTS / "wheels").is_dir():
        pytest.skip("the dependencies' wheels are absent; see .ci/install/wheels")
    env = os.environ | {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(PARTS / "wheels")}
    packages = borrowing_venv(venv := tmp_path / "venv")
    install = [
        venv / "bin/python",
        "-m",
        "pip",
        "install",
        "-I",
        "--no-deps",
        f"git+{source.as_uri()}",
    ]
    subprocess.run(install, env=env, check=True)
    (source / "reflect/__init__.py").write_text(f'__version__ = "{__version__}"  # next\n')
    git(source, "commit", "--all", "--message", "Next")
    subprocess.run([venv / "bin/reflect", "update"], env=env, check=True)
    assert "# next" in (packages / "reflect/__init__.py").read_text()


def test_pip_is_never_given_a_shallow_repository(user, tmp_path, monkeypatch):
    """git would start fetches without end, so no pip is within reach here."""
    git(tmp_path, "init", "whole")
    git(tmp_path / "whole", "commit", "--allow-empty", "--message", "Release")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "whole").as_uri(), "shallow")
    origin = {"url": (tmp_path / "shallow").as_uri(), "vcs_info": {"vcs": "git"}}
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(updating.metadata, "distribution", lambda _: Distribution.at(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert "git fetch --unshallow" in user.run("update", code=1).stderr


def test_a_new_user_can_follow_the_readme(user, source, tmp_path, fake_model):
    """Every line of it, as written. uv installs the declared dependencies and no others."""
    if not (PARTS / "wheels").is_dir():
        pytest.skip("the dependencies' wheels are absent; see .ci/install/wheels")
    tools = tmp_path / "bin"
    (tools / "make").symlink_to(MAKE)
    (tools / "uv").symlink_to(find_uv_bin())
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    (user.folder / ".claude").mkdir()
    shutil.copytree(ROOT / "tests", source / "tests")
    env = os.environ | {
        "PATH": os.environ["PATH"].replace(str(REFLECT.parent), str(user.folder / ".local/bin")),
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(PARTS / "wheels"),
        # make borrows this environment rather than build its own, and runs one file's tests.
        "MAKEFLAGS": rf"INSTALLED= BIN={REFLECT.parent} ARGS=-n0\ tests/base/test_settings.py",
    }

    readme, printed = (ROOT / "README.md").read_text(), {}
    assert set(re.findall(r"```(\w+)", readme)) == {"sh", "text"}
    for block in re.findall(r"(?s)```sh\n(.*?)```", readme):
        for line in block.splitlines():
            argv = shlex.split(line, comments=True)
            done = subprocess.run(argv, cwd=source, env=env, capture_output=True, text=True)
            assert done.returncode == 0, line + done.stdout + done.stderr
            printed[" ".join(argv[1:2])] = done.stdout

    assert "byte for byte" in printed["demo"]
    assert " passed" in printed["test"]
    assert "Never force-push" in printed["brief"]
    assert "git push --force" in printed["guards"]
