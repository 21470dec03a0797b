"""What a release wrote keeps opening, and what it offered keeps being offered."""

import asyncio
import json
import os
import shutil
import tomllib
from pathlib import Path

import click
import httpx
import pytest

from reflect import __version__, harnesses
from reflect.events.payload import known_types
from reflect.mcp.server import build_server
from reflect.web import app
from reflect.web.library import Library
from tests.release import reference
from tests.support.machines import notes_of
from tests.support.places import ROOT

HERE = Path(__file__).parent
HOMES = sorted((HERE / "homes").iterdir())
UPDATE = bool(os.environ.get("REFLECT_TEST_UPDATE"))  # `make docs`

NOTE = "squash-before-merging"
REPORTS = (
    "search money", "recall money", "list", f"show {NOTE}", f"why {NOTE}", "stats", "status",
    "critical-patterns", "log", "errors list", "metrics stats", "cost --since 36500d --by model",
    "cost --followup", "cost --quota", "fleet status", "issues ledger", "issues queue",
    "review list", "schedule status", "adapter status", "team status", "forget --dry-run",
    "synthesize --dry-run", "drain --dry-run", "ingest --dry-run", f"erase {NOTE} --dry-run",
    "verify", "reindex", "generate-sidecars", "replay", "remember Something", f"archive {NOTE}",
    f"restore {NOTE}",
)  # fmt: skip
# Their keys are data, or are listed with the events.
OPEN_ENDED = ("data", "detail", "context", "provenance", "parts", "metrics_ops")


def install(user, home):
    for name in ("learnings", "reflect"):
        shutil.copytree(home / name, user.folder / f".{name}")


@pytest.mark.parametrize("home", HOMES, ids=lambda home: home.name)
def test_a_released_home_opens_whole(user, home):
    install(user, home)
    expected, files = json.loads((home / "expected.json").read_text()), notes_of(user)
    assert {note["id"]: note["title"] for note in user.json("list", "--all")} == expected["titles"]
    assert len(user.events()) == expected["events"]
    assert len(user.json("why", NOTE)["revisions"]) == 1
    user.run("verify")
    shutil.rmtree(user.home.kb)
    user.run("replay")
    assert notes_of(user) == files


def test_this_version_has_its_home_and_its_own_build_folder():
    assert __version__ in [home.name for home in HOMES]
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["distutils"]["build"]
    assert build["build-lib"].endswith(__version__)


def flags():
    for context in reference.commands():
        yield f"command {context.command_path}"
        for parameter in context.command.params:
            names = parameter.opts if isinstance(parameter, click.Option) else []
            for name in names:
                yield f"flag {context.command_path} {name}"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"flag {context.command_path} {name}={choice}"
    for name in harnesses.NAMES:
        yield from (f"hook {name} {event}" for event in harnesses.harness(name).EVENTS)
    for _, own in reference.settings_by_topic():
        yield from (f"setting {one.key} {one.variable}".strip() for one in own)


def keys(value, path="", depth=2):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path, depth)
    elif isinstance(value, dict) and depth:
        for key, item in value.items():
            yield f"{path}{key}"
            yield from keys(item, f"{path}{key}.", 0 if key in OPEN_ENDED else depth - 1)


def json_keys(user):
    for report in REPORTS:
        yield from (f"json {report}: {key}" for key in keys(user.json(*report.split())))


async def routes(user):
    library = Library(user.home)
    transport = httpx.ASGITransport(app.create_app(library))
    found = [f"route POST {url}" for url in app.POSTS]
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
        for url in app.GETS:
            reply = await client.get(url.format(id="saved-on-windows"), params={"q": "money"})
            assert reply.status_code == 200, reply.text
            found += [
                f"route GET {url}",
                *(f"route GET {url}: {k}" for k in keys(reply.json(), depth=1)),
            ]
    library.close()
    return found


def fields(schema):
    for name, field in schema.get("properties", {}).items():
        kinds = (one.get("type", "object") for one in field.get("anyOf", [field]))
        yield f"{name}: {'|'.join(kinds)}"
    # One line for them all, so that requiring another breaks it.
    yield f"requires {', '.join(sorted(schema.get('required', ()))) or 'nothing'}"


def tools_and_events(user):
    for tool in asyncio.run(build_server(user.home, Path.cwd()).list_tools()):
        yield from (f"tool {tool.name} {field}" for field in fields(tool.input_schema))
    for name, kind in known_types().items():
        yield from (f"event {name} {field}" for field in fields(kind.model_json_schema()))


def test_no_interface_is_withdrawn_or_added_unrecorded(user):
    install(user, HOMES[0])
    path = HERE / "interfaces.txt"
    offered = {*flags(), *tools_and_events(user), *json_keys(user), *asyncio.run(routes(user))}
    if UPDATE:
        path.write_text("\n".join(sorted(offered | set(path.read_text().splitlines()))) + "\n")
    frozen = set(path.read_text().splitlines())
    assert sorted(frozen - offered) == [], "programs rely on these"
    assert sorted(offered - frozen) == [], "`make docs` records these"


def test_the_references_match_the_code():
    for path, text in reference.pages():
        if UPDATE:
            path.write_text(text)
        assert path.read_text() == text, "`make docs` regenerates it"
