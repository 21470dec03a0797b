"""`reflect share`, against real bare repositories."""

import pytest
import yaml

from tests.support.machines import notes_of
from tests.support.user import git

TOKEN = "ghp_" + "a1" * 18


def note(user, stem="pnpm", body="Use pnpm, never npm.", **fields):
    return user.write_note(stem, body, **{"title": "Use pnpm", "confidence": "high"} | fields)


def subjects(remote, branch="main"):
    return git(remote, "log", "--format=%s", branch).splitlines()


def test_high_confidence_is_pushed_and_the_personal_copy_is_untouched(founder, remote, gh):
    note(founder, confidence="HIGH", tags="js, js, tools")
    founder.run("reindex")
    before = notes_of(founder)

    shown = founder.run("share", "pnpm").stdout

    assert subjects(remote)[0] == "feat(knowledge): Use pnpm [HIGH]"
    for path in ("documents/pnpm.md", "documents/pnpm.entities.yaml"):
        assert git(remote, "show", f"main:{path}") in shown
    assert notes_of(founder) == before
    assert gh.state["calls"] == []
    founder.run("validate")
    assert founder.json("share", "pnpm")["changed"] is False


@pytest.mark.parametrize("confidence", ["MED", None, "sure", 0.9])
def test_any_other_confidence_gets_a_draft_pull_request(founder, remote, gh, confidence):
    note(founder, confidence=confidence)

    shared = founder.json("share", "pnpm")

    assert subjects(remote, "knowledge/use-pnpm")[0] == "docs(knowledge): Use pnpm [MED]"
    assert len(subjects(remote)) == 1
    (pull,) = gh.state["pulls"]
    assert (pull["draft"], pull["base"], pull["head"]) == (True, "main", "knowledge/use-pnpm")
    assert shared["pull_requests"] == [pull["url"]]
    assert founder.json("team", "status")["notes"] == 0


def test_sharing_again_updates_the_branch_and_a_namesake_gets_its_own(founder, remote, gh):
    for stem, body in (("pnpm", "One"), ("pnpm", "Two"), ("other", "Three")):
        note(founder, stem, body, confidence="medium")
        founder.run("share", stem)

    assert git(remote, "show", "knowledge/use-pnpm:documents/pnpm.md").endswith("Two")
    assert len(gh.state["pulls"]) == 2


def test_low_confidence_waits_for_review(founder, remote, gh):
    path = note(founder, confidence="l")
    for _ in range(2):
        assert founder.json("share", "pnpm")["route"] == "review"

    (pointer,) = (founder.home.kb / "review-queue").iterdir()
    assert pointer.name == "use-pnpm.yaml"
    assert yaml.safe_load(pointer.read_text())["source"] == str(path)
    assert git(remote, "branch", "--list", "knowledge/*") == ""
    (item,) = founder.json("review", "list")
    founder.run("review", "approve", item["id"])
    assert gh.state["pulls"][0]["title"] == "docs(knowledge): Use pnpm [LOW]"
    assert not pointer.exists()
    assert founder.json("review", "list") == []


def test_with_no_team_a_note_waits_for_review(user):
    note(user)
    assert user.json("share", "pnpm")["route"] == "review"
    (item,) = user.json("review", "list")

    assert "team init" in user.json("review", "approve", item["id"], code=1)["error"]
    user.run("review", "reject", item["id"])
    assert not list((user.home.kb / "review-queue").iterdir())


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"body": f"Use {TOKEN}"}, "secret"),
        ({"body": "<private>salary</private>"}, "private"),
        ({"title": TOKEN}, "secret"),
        ({"personal": True}, "personal"),
        ({"superseded_by": "other"}, "superseded"),
    ],
)
def test_what_must_not_leave_stops_the_share(user, fields, cause):
    note(user, not_secret=True, **fields)

    result = user.run("share", "pnpm", code=1)

    assert cause in result.stderr.splitlines()[-1]
    assert TOKEN not in result.output


def test_a_secret_in_the_sidecar_stops_it_too(founder, remote):
    note(founder).with_suffix(".entities.yaml").write_text(f"entities: [{TOKEN}]\n")

    assert "entities.yaml" in founder.json("share", "pnpm", code=1)["error"]
    assert len(subjects(remote)) == 1


def test_code_that_looks_like_a_secret_needs_a_word_from_its_author(user):
    body = 'Pass `client_secret: "my-client-secret"` along.'
    note(user, body=body)
    assert "`not_secret: true`" in user.json("share", "pnpm", code=1)["error"]

    note(user, body=body, not_secret=True)
    user.run("share", "pnpm")


def test_local_paths_are_stripped(founder, remote):
    home = founder.folder
    body = (
        f"Edit /srv/code/shop/src/a.py and {home}/.npmrc, /Users/someone/x, C:\\Users\\someone\\y; "
        "file:///mnt/c/Users/someone/z; see https://example.com/home/page and /etc/hosts."
    )
    provenance = {"source_path": "/var/t.jsonl", "session_id": "s-1", "source_tool": "claude"}
    provenance["sources"] = ["s-2", "/var/u.jsonl"]
    note(founder, body=body, project="/srv/code/shop", provenance=provenance, source_path="/var/t")

    planned = founder.json("share", "pnpm", "--dry-run")["files"]["documents/pnpm.md"]
    assert len(subjects(remote)) == 1
    founder.run("share", "pnpm")

    _, header, text = git(remote, "show", "main:documents/pnpm.md").split("---\n")
    assert text.strip() == (
        "Edit ./src/a.py and ~/.npmrc, ~/x, ~\\y; ~/z; "
        "see https://example.com/home/page and /etc/hosts."
    )
    fields = yaml.safe_load(header)
    assert (fields["project"], fields["scope"]) == ("shop", "project")
    assert fields["provenance"] == {"source_tool": "claude"}
    assert "/var" not in header and header in planned


def test_a_path_in_the_title_leaves_the_file_name_too(founder, remote):
    founder.run("remember", "Run pnpm in /home/someone/shop")

    founder.run("share", "run-pnpm")

    assert "someone" not in git(remote, "log", "--patch", "main")
    assert len(founder.search("pnpm")) == 1


@pytest.mark.parametrize(
    "content",
    [
        b"Just a line.\n",
        b"---\ntitle: Broken: yaml: [\nsymptoms: one\ncategory:\n---\nBody\n",
        "---\r\ntitle: 2024\r\ncreated: 2026-03-04T05:06:07Z\r\n---\r\n索引\r\n".encode("utf-16"),
    ],
)
def test_any_note_is_fitted_to_the_schema(user, content, tmp_path):
    user.write_note("odd", "").write_bytes(content)

    (text,) = user.json("share", "odd", "--dry-run")["files"].values()

    (tmp_path / "odd.md").write_text(text)
    assert user.json("validate", tmp_path / "odd.md") == {"ok": True, "checked": 1, "problems": []}


def test_a_rejected_push_is_retried_after_a_rebase(founder, teammate, remote):
    ahead = founder.home.state / "team"
    git(ahead, "commit", "--allow-empty", "--message", "docs: First")
    overtake = teammate.home.state / "team" / ".git" / "hooks" / "pre-push"
    overtake.write_text(f"#!/bin/sh\nunset GIT_DIR\ngit -C '{ahead}' push || true\n")
    overtake.chmod(0o755)
    note(teammate, "second", title="Second")

    teammate.run("share", "second")

    assert [subject.split()[1] for subject in subjects(remote)[:2]] == ["Second", "First"]


def test_what_could_not_be_pushed_goes_with_the_next_sync(founder, remote, gh):
    note(founder)
    note(founder, "yarn", title="No yarn", confidence="medium")
    away = remote.rename(remote.with_name("away"))
    for stem in ("pnpm", "yarn"):
        assert "nothing is lost" in founder.json("share", stem, code=1)["error"]
    status = founder.json("team", "status")
    assert (status["unpushed"], status["waiting_branches"]) == (1, ["knowledge/no-yarn"])

    away.rename(remote)
    gh.set(logged_out=True)
    assert "gh auth login" in founder.json("team", "sync", code=1)["error"]
    gh.set(logged_out=False)
    assert founder.json("team", "sync")["waiting_branches"] == []
    assert len(subjects(remote)) == 2
    assert len(gh.state["pulls"]) == 1


def test_without_gh_the_branch_is_still_pushed(founder, remote):
    note(founder, confidence="medium")

    assert "open its pull request yourself" in founder.run("share", "pnpm").stderr
    assert len(subjects(remote, "knowledge/use-pnpm")) == 2


def test_a_clash_with_a_teammate_becomes_a_pull_request(founder, teammate, remote, gh):
    note(founder, body="The founder's")
    note(teammate, body="The teammate's")
    away = remote.rename(remote.with_name("away"))
    teammate.run("share", "pnpm", code=1)
    away.rename(remote)
    founder.run("share", "pnpm")

    branch = teammate.json("team", "sync")["set_aside"]

    assert git(remote, "show", "main:documents/pnpm.md").endswith("The founder's")
    assert git(remote, "show", f"{branch}:documents/pnpm.md").endswith("The teammate's")
    assert gh.state["pulls"][0]["head"] == branch


def test_a_teammates_version_is_never_replaced_unreviewed(founder, teammate, remote, gh):
    for body in ("The founder's", "The founder's, improved"):
        note(founder, body=body)
        assert founder.json("share", "pnpm")["route"] == "push"
    note(teammate, body="The teammate's")

    assert teammate.json("share", "pnpm")["route"] == "pull_request"
    assert git(remote, "show", "main:documents/pnpm.md").endswith("improved")


def test_a_commit_that_fails_leaves_the_clone_clean(founder):
    clone = founder.home.state / "team"
    hook = clone / ".git" / "hooks" / "pre-commit"
    hook.write_text('#!/bin/sh\necho "refused$REFLECT_PG_DSN." >&2\nexit 1\n')
    hook.chmod(0o755)
    founder.overrides["REFLECT_PG_DSN"] = "not for git"
    note(founder)

    assert founder.json("share", "pnpm", code=1)["error"].endswith("refused.")
    assert git(clone, "status", "--porcelain") == ""


def test_a_name_that_a_mac_would_confuse_with_the_teams_is_refused(founder, teammate):
    founder.write_note("deploy", "Tag the release.", title="Deploy", confidence="high")
    founder.run("share", "deploy")
    teammate.run("team", "sync")
    teammate.write_note("Deploy", "Ship on Mondays.", title="Ship", confidence="high")
    assert "the team's documents/deploy.md" in teammate.run("share", "Deploy", code=1).stderr
