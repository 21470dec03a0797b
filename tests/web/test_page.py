"""The page in Chromium. Each test is one story, told by keyboard and with the mouse."""

import os
import re

import pytest
from playwright.sync_api import expect

from reflect.events.types.reviews import ReviewOpened
from reflect.workers.open import open_memory

TIP = "Invoice ids are time-ordered UUIDs"
VIEWS = ("project", "memories", "superseded", "graph", "queued", "archived", "review", "weeks",
         "sessions", "activity", "recall")  # fmt: skip


@pytest.mark.everyday
def test_the_first_page_follows_the_log_and_changes_a_rule_with_undo(person, user, repository):
    page, drawer = person.page, person.drawer
    brief, guards = page.get_by_label("The brief"), page.get_by_label("Guards", exact=True)
    person.open()
    expect(brief).to_contain_text("No rule yet")
    person.write("A new rule", "Always keep functions")
    user.run("remember", "Never force-push")
    user.write_note("held", "# Held", quarantine=True)
    expect(guards).to_contain_text("git push --force")
    expect(page.locator("#tabs .count")).to_have_text("1")
    page.keyboard.type(" short")
    page.keyboard.press("Enter")
    person.is_told("Added “Always keep functions short”")
    lines = brief.locator("pre > *")
    expect(lines).to_have_text(user.hook("SessionStart").split("\n"))
    expect(brief).to_contain_text(f"{len(user.json('brief')['text'])} of 3,000")

    path = next(user.home.documents.glob("always*.md"))
    versions = [path.read_text()]

    def changed(words):
        person.is_told(words)
        assert path.read_text() != versions[-1]
        versions.append(path.read_text())

    person.follow("keep functions short", brief)
    person.write("The lesson", "Always keep functions small")
    person.press("Reword")
    changed("Reworded")
    person.press("Pin", times=2)
    changed("Pinned")
    person.use(drawer.get_by_text("Make it a guard"))
    person.write("Files to protect", "vendor/")
    person.press("Protect")
    changed("Made a guard")
    person.choose("Where", "everywhere")
    person.press("Move")
    changed("to everywhere")
    [rule] = [one for one in user.json("guards")["guards"] if one["protects"]]
    assert (rule["key_insight"], rule["scope"]) == ("Always keep functions small", "everywhere")
    person.press("Archive", times=2)
    person.is_told("Archived")
    person.press("Close")
    expect(lines).to_have_count(2)
    for name in ("Archived", "Moved", "Made a guard", "Pinned", "Reworded"):
        person.undo(name)
        assert path.read_text() == versions.pop()
    person.undo(
        "Added “Always keep functions short”. “Always keep functions short” is now archived"
    )

    page.route("**/api/**", lambda route: route.abort())
    expect(page.get_by_text("The server does not answer")).to_be_visible()
    page.unroute("**/api/**")
    expect(page.get_by_text("The server does not answer")).to_be_hidden()
    expect(lines).to_have_count(2)


def test_the_page_says_what_a_change_to_a_rule_does_besides(person, user, api):
    page, drawer = person.page, person.drawer
    brief = page.get_by_label("The brief")
    user.run("remember", "Always use tabs", "--global")
    for stem, lesson in {"a": "Always lint, and mind a ` too", "b": "Always lint"}.items():
        path = user.write_note(stem, lesson, key_insight=lesson, applies="always", title=stem)
    person.open()
    person.write("A new rule", "Never use tabs")
    page.keyboard.press("Enter")
    person.is_told("Added “Never use tabs”. It replaces “Always use tabs”")
    page.route("**/undo", lambda route: route.abort(), times=1)
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Control+z")
    person.is_told("The server does not answer")
    page.keyboard.press("Control+z")
    expect(brief).to_contain_text("Always use tabs")

    person.follow("mind a ` too", brief)
    expect(drawer.locator("h2")).to_have_text("a")
    person.open("project?note=b")
    expect(drawer.locator("h2")).to_have_text("b")
    person.write("The lesson", "Always lint ` first")
    path.write_text(path.read_text().replace("lint", "format"))
    expect(drawer.get_by_role("alert")).to_contain_text("replaces this: “Always format”")
    person.press("Reword")
    expect(drawer.get_by_role("alert")).to_be_hidden()
    person.use(drawer.get_by_text("Make it a guard"))
    person.write("A command to stop", "make clean")
    person.press("Forbid")
    person.press("Always stop")
    person.is_told("Made a firm guard")
    api.do("memories/b/guard", 403, level="off")
    api.do("memories/a/guard", 403, level="always", forbids=["make"])
    api.do("memories/a/guard", 400, level="once", forbids=[" "])
    person.press("Close")
    expect(page.get_by_label("Guards", exact=True)).to_contain_text("Always lint ` first")

    user.run("remember", "Use yarn", "--global", "--applies", "when", "--file", "package.json")
    person.open("recall?prompt=Never use yarn")
    reason = api.do("recall", prompt="Never use yarn")["withheld"][0]["reason"]
    expect(page.get_by_label("Not added")).to_contain_text(f"Because {reason}")
    assert "yarn" not in user.prompt("Never use yarn") + page.get_by_label("Told").inner_text()

    user.run("off")  # which appends no event
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(person.main).to_contain_text("told none of this now, as reflect is off everywhere")


def test_the_sample_tells_what_happened_and_is_accessible(person, sample, user):
    page, main = person.page, person.main
    for view in (*VIEWS, "project?note=push", "project?note=money&tab=history"):
        person.open(view)
        expect(person.drawer).to_be_visible(visible="note" in view)
        person.finds_it_accessible()
    expect(page.get_by_label("Taught by")).to_contain_text("don't use floats for money")
    expect(page.get_by_label("Latest uses")).to_contain_text("Told in the brief")
    person.press("Close")
    expect(page.get_by_label("Learned lately")).to_contain_text("That charged them twice.")
    person.follow("pip install babel")
    steps = [
        "Told in the brief",
        "Add a discount",
        "It forbids pip install",
        "don't use floats",
        "Learned",
    ]
    expect(page.locator(".story > li")).to_contain_text(steps)
    expect(page.locator(".heading")).to_contain_text("1 lesson learned")
    person.finds_it_accessible()

    person.open("stats")
    served, stopped = user.events("recall.served"), user.events("guard.stopped")
    totals = [
        sum(len(event["data"]["notes"]) for event in served),
        len(stopped),
        len(user.events("correction.repeated")),
        sum(event["data"]["characters"] for event in served + stopped),
    ]
    expect(page.locator(".plot strong")).to_have_text([*(f"{n:,}" for n in totals), "$0.13"])

    person.follow("Try it")
    person.write("Prompt, command or path", "Which node package manager, pnpm?")
    page.keyboard.press("Enter")
    expect(main.locator(".outcome")).to_have_text("Nothing would be added, for the reasons below.")
    expect(page.get_by_label("Not added")).to_contain_text("only for example.com/acme/storefront")
    expect(main.get_by_text(re.compile(r"\d\.\d\d in all")).first).to_be_hidden()
    person.write("Prompt, command or path", "git push -f")
    person.choose("Moment", "The agent runs")
    expect(page.get_by_label("Told")).to_contain_text("Because it forbids git push --force")
    person.finds_it_accessible()

    (user.home.state / "reflect.toml").write_text("[brief]\nmax_chars = 200\n")
    person.follow("Project")
    person.use(main.get_by_text("rules left out"))
    expect(main.get_by_text("It does not fit in 200 characters").first).to_be_visible()


def test_a_decision_is_explained_made_once_and_undone_whole(person, user):
    page, cards = person.page, person.page.locator(".review")
    older = user.write_note("tabs", "Indent with tabs.", title="Tabs")
    user.write_note("spaces", "Indent with spaces.", title="Spaces", project="example.com/a/shop")
    for stem in "abc":
        user.write_note(stem, f"# Held {stem}", quarantine=True, created="2999-01-01")
    user.run("reindex")
    with open_memory(user.home) as memory:
        keys = [memory.notes.find(name).key for name in ("tabs", "spaces")]
        memory.append(ReviewOpened(kind="contradiction", summary="How to indent", notes=keys))
    before = older.read_text()
    person.open("review")
    expect(cards.first.locator(".tag")).to_have_text(["everywhere", "shop"])
    expect(cards.first.locator("ins")).to_have_text("+Indent with spaces.")
    expect(cards.first).to_contain_text("holds everywhere, and the newer only in shop")
    person.press("Approve", cards.first)
    person.is_told("Approved “How to indent”")
    person.press("Reject", cards.first, times=2)
    person.is_told("Rejected “Held")
    assert page.evaluate("document.activeElement.tagName") != "BUTTON"
    assert len(user.events("review.closed")) == 2

    person.open("activity?kind=notes")
    rows = page.locator(".events li")
    expect(rows.first).to_contain_text(re.compile("Rejected in review.*Held"))
    approval = rows.filter(has_text="Approved in review")
    person.press("Undo", approval)
    person.is_told("Undone: Approved in review, “How to indent”")
    expect(rows.first).to_contain_text(re.compile("Undone.*Approved in review"))
    expect(approval.get_by_role("button")).to_have_count(0)
    expect(page.locator("#tabs .count")).to_have_text("3")
    assert older.read_text() == before

    older.write_text("# Tabs, changed by hand")
    expect(rows.first).to_contain_text("changed by hand")
    person.press("Undo and archive", rows.filter(has_text=re.compile("Note captured.*Tabs")))
    person.is_told("A note has changed since then, so undo the later change first.")
    user.run("verify")


def test_nothing_typed_is_lost(person, user):
    page, drawer, token = person.page, person.drawer, "ghp_" + "a1" * 18
    path = user.write_note("deploy", f"Use {token}", confidence="high")
    area = page.get_by_label("Text of the note")
    person.open("memories?note=deploy&tab=edit")
    expect(drawer).to_contain_text("looks like a secret")
    assert token not in page.content()
    person.press("Reveal and edit")
    person.write("Text of the note", path.read_text() + "Mine")
    person.follow("Note", drawer)
    person.press("Low")
    person.is_told("low confidence")
    path = path.rename(path.with_stem("renamed"))
    page.keyboard.press("Escape")
    expect(page.locator(".card .title")).to_have_text(["renamed"])
    page.go_back()
    person.follow("Edit the file")
    person.use(area, "Shift")
    for key in ("ControlOrMeta+End", "Control+s", "!"):
        page.keyboard.press(key)
    person.is_told("Saved")
    assert path.read_text() == f"---\nconfidence: low\n---\n\nUse {token}\nMine"
    expect(area).to_have_value(re.compile("Mine!$"))
    save = drawer.get_by_role("button", name="Save").bounding_box()
    assert save["y"] + save["height"] <= page.locator(".toast").bounding_box()["y"]

    for button, theirs in (("Save", "First"), ("Replace it with mine", "Second")):
        path.write_text(f"{theirs} {token}")
        person.press(button)
        expect(drawer.locator("del")).to_contain_text(theirs)
        assert path.read_text() == f"{theirs} {token}"
    person.finds_it_accessible()
    person.press("Replace it with mine")
    expect(drawer.get_by_role("alert")).to_be_hidden()
    assert path.read_text().endswith("Mine!")


def test_a_long_list_is_searched_counted_queued_and_archived(person, user):
    page, titles = person.page, person.page.locator(".card .title")
    words = ["vimrc", "no-verify", "ci.yaml", "C++"]
    for number in range(55):
        body = f"About {words[number % 4]}." if number < 8 else "Body."
        user.write_note(f"n{number:02}", body, tags=[f"t{number}"], created="2026-03-02T01:00:00Z")
    os.utime(user.write_note("plain", "# Undated", superseded_by="none"), (0, 0))
    person.open("timeline")
    expect(page.locator(".card time").first).to_have_text("Mar 1, 2026")
    expect(page.get_by_label("Tags").locator("summary")).to_have_text("49 more")
    person.press("Show more (6 left)")
    expect(titles).to_have_count(56)
    person.follow("Undated")
    person.press("Low")
    person.is_told("low confidence")
    page.keyboard.press("Escape")
    expect(titles.last).to_be_focused()
    expect(page.locator(".card time").last).to_have_text("Undated")
    place = page.evaluate("scrollY")
    person.open("superseded")
    expect(person.main).to_contain_text("Nothing has been superseded")
    page.go_back()
    expect(titles).to_have_count(56)
    assert page.evaluate("scrollY") == place > 0

    for word in words:
        page.keyboard.press("/")
        person.write("Search notes", word)
        found = user.search(word)
        assert len(found) == 2
        expect(titles).to_have_text(found)
    person.press("Select")
    person.press("Select all shown")
    person.press("Queue for merging", times=2)
    person.is_told("Queued 2 notes")
    person.finds_it_accessible()
    person.open("memories?select=1")
    person.press("Select all shown")
    person.press("Archive selected")
    person.is_told("Archived 50 notes")
    person.undo("Archived 50 notes")
    expect(titles).to_have_count(50)
    person.follow("Queued")
    expect(page.locator(".panel .title")).to_have_count(2)
    person.press("Unqueue")
    person.is_told("Unqueued")
    expect(person.main).to_contain_text("Nothing is queued")
    person.undo("Unqueued")
    expect(page.locator(".panel .title")).to_have_count(2)


def test_the_graph_and_the_chains(person, legacy, user):
    page = person.page
    user.run("remember", "Squash before merging")
    for stem, newer in {"merged": None, "one": "merged", "two": "merged"}.items():
        user.write_note(stem, "Body.", superseded_by=newer)
    person.open("superseded")
    expect(page.locator(".chain .title")).to_contain_text([TIP, "random", "serial", "merged"])
    joins = [card.get_attribute("data-join") for card in page.locator(".chain .card").all()]
    assert joins == [None, "replaces", "replaces", None, "replaces", "and"]
    person.follow("Graph")
    picture, tip = page.locator(".graph svg"), page.get_by_role("button", name=TIP)
    expect(page.get_by_role("button", name="Squash before merging")).to_have_count(1)
    expect(page.get_by_role("button", name="(superseded)").first).to_have_attribute(
        "data-retired", ""
    )
    before = tip.locator("circle").bounding_box()["x"]
    if person.has_mouse:
        picture.hover(position={"x": 8, "y": 8})
        page.mouse.down()
        page.mouse.move(picture.bounding_box()["x"] + 68, picture.bounding_box()["y"] + 8)
        page.mouse.up()
    else:
        person.use(picture, "ArrowLeft")
    with page.expect_response("**/api/graph*"):  # a redraw, which must leave the camera alone
        user.search("anything")
    page.wait_for_timeout(100)
    assert round(tip.locator("circle").bounding_box()["x"] - before) == 60
    if not person.has_mouse:
        for key in "+++++":
            page.keyboard.press(key)
        person.reach(tip)
        expect(tip.locator("circle")).to_be_in_viewport()
    person.use(tip.locator("circle") if person.has_mouse else tip)
    person.follow("uuidv7", person.drawer.get_by_label("Entities"))
    expect(page.locator(".heading")).to_contain_text("1 note around “uuidv7”")
    person.follow("Show as a list")
    expect(page.locator(".card .title")).to_have_text([TIP])
    for key in ("/", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(person.drawer).to_contain_text(TIP)
    page.keyboard.press("Escape")
    person.press("Switch between light and dark")
    page.reload()
    expect(page.locator("html")).to_have_attribute(
        "data-theme", "dark" if person.has_mouse else "light"
    )


@pytest.mark.everyday
def test_note_text_stays_text_in_every_view(person, user, api):
    page, markup = person.page, "<img src=x onerror=alert(1)>"
    for view in VIEWS[1:]:
        person.open(view)
        expect(page.locator(".empty h2")).to_have_text(re.compile("^(No|The archive|Try)"))
    body = (
        f"{markup}\n\n[go](javascript:alert(1)) ![pic](/static/icon.svg)\n\n|a|\n|-:|\n|[b](b.md)|"
    )
    fields = dict.fromkeys(("title", "key_insight", "category", "quote"), markup)
    path = user.write_note("a", body, tags=[markup, "__proto__"], applies="always", **fields)
    path.with_suffix(".entities.yaml").write_text(f"entities: ['{markup}']")
    user.write_note("b", "# Linked", superseded_by="a")
    user.write_note("c", "Held.", quarantine=True, project=markup, scope="project", **fields)
    api.do("compress-queue", ids=["a", "b"])
    user.hook("SessionStart")
    shown = set(VIEWS) - {"archived", "weeks", "sessions", "recall"}
    for view in (*sorted(shown), "sessions?id=one", f"recall?prompt={markup}", "memories"):
        person.open(view)
        expect(person.main).to_contain_text(markup)
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
    person.open("memories?note=a")
    expect(page.locator(".prose")).to_contain_text(markup)
    assert page.locator("#drawer img, #drawer [href^=javascript]").count() == 0
    person.use(page.locator(".prose td.align-right a"))
    expect(page.locator("#drawer > header")).to_contain_text("Linked")
