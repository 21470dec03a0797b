"""Every view and action, in Chromium. The `problems` fixture fails a test that logs anything."""

import re

import yaml
from playwright.sync_api import expect

from tests.support.user import files_under

TIP = "Invoice ids are time-ordered UUIDs"
TIP_FILE = "invoice-ids-are-timeordered-uuids-c70215.md"
VIEWS = ("Timeline", "Superseded", "Graph", "Stats", "Archived", "Activity", "Review",
         "Recall tester", "Memories")  # fmt: skip


def visit(page, view):
    page.locator("#tabs").get_by_role("link", name=view).click()
    expect(page.locator("main")).to_have_attribute("data-view", view.split()[0].lower())


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def told(page, words):
    expect(page.locator("#toasts")).to_contain_text(words)


def test_searching_filtering_and_the_keyboard(page, legacy):
    page.goto("/")
    titles, drawer = page.locator(".card .title"), page.locator("#drawer")
    expect(titles).to_have_count(12)
    link(page, "Title").click()
    expect(titles.first).to_contain_text("Drain the queue")
    page.get_by_label("Tags").get_by_title("invoices").click()
    expect(titles).to_have_count(3)

    page.keyboard.press("/")
    page.keyboard.type("uuidv7")
    expect(titles).to_have_text([TIP])
    assert page.evaluate("CSS.highlights.get('match').size") > 0
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(drawer.get_by_label("Related")).to_contain_text("shared 19")
    expect(titles).to_have_attribute("aria-current", "true")
    page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()
    expect(titles).to_be_focused()

    page.get_by_label("Switch between light and dark").click()
    page.go_back()
    page.reload()
    expect(drawer.get_by_role("heading", name=TIP)).to_be_visible()
    expect(page.get_by_label("Search memories")).to_have_value("uuidv7")
    assert page.evaluate("localStorage['reflect-theme']") == "dark"
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 21, 22)")
    page.get_by_role("heading", name="Memories").click()
    expect(drawer).to_be_hidden()


def test_curating_changes_the_files(page, legacy, user):
    path, drawer = legacy / "documents" / TIP_FILE, page.locator("#drawer")
    before = path.read_text()
    page.goto("/")
    link(page, TIP).click()
    press(drawer, "Low")
    told(page, "Confidence is now low")
    assert "confidence: low\n" in path.read_text()

    link(drawer, "History").click()
    expect(drawer.locator("ins").first).to_have_text("+confidence: low")
    press(drawer, "Undo")
    told(page, "Undone")
    assert path.read_text() == before

    press(drawer, "Archive")
    expect(link(page, TIP)).to_be_hidden()
    assert (legacy / "archived" / TIP_FILE).read_text() == before
    visit(page, "Archived")
    press(page, f"Restore {TIP}")
    told(page, "Restored")
    assert path.read_text() == before

    page.goto("/#/memories?tag=invoices")
    expect(page.locator(".card")).to_have_count(3)
    press(page, "Select")
    press(page, "Select all shown")
    press(page, "Queue for compression")
    expect(page.locator(".selection")).to_contain_text("2 groups queued")
    queue = yaml.safe_load((legacy / "compress-queue.yaml").read_text())
    assert [len(group["ids"]) for group in queue["groups"]] == [2, 3]
    for box in page.get_by_role("checkbox").all()[1:]:
        box.check()
    press(page, "Archive selected")
    expect(page.locator(".card .title")).to_have_text([TIP])
    assert len(list((legacy / "archived").glob("invoice-*.md"))) == 2
    user.run("verify")


def test_editing_meets_a_secret_and_a_change_on_disk(page, user, problems):
    token = "ghp_" + "a1" * 18
    path, drawer = user.write_note("deploy", f"Use {token}"), page.locator("#drawer")
    page.goto("/#/memories?note=deploy&tab=edit")
    expect(drawer).to_contain_text("looks like a secret")
    assert token not in page.content()
    press(drawer, "Reveal and edit")
    expect(drawer.get_by_role("textbox")).to_have_value(f"Use {token}\n")
    drawer.get_by_role("textbox").fill("Mine.")
    page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()
    page.go_back()

    path.write_text("Theirs.")
    press(drawer, "Save")
    expect(drawer.get_by_role("alert").locator("pre")).to_have_text("Theirs.")
    assert path.read_text() == "Theirs."
    assert "409" in problems.pop()  # Chromium logs every refused request
    press(drawer, "Replace it with mine")
    expect(drawer.locator(".prose")).to_have_text("Mine.")
    assert path.read_text() == "Mine."


def test_timeline_chains_stats_and_graph(page, legacy):
    page.goto("/#/timeline")
    expect(page.locator(".thread li")).to_have_count(12)
    visit(page, "Superseded")
    expect(page.locator(".chain .title")).to_have_text(
        [TIP, re.compile("random"), re.compile("serial")]
    )
    visit(page, "Stats")
    expect(page.locator(".tile strong")).to_have_text(["12", "8", "3", "12", "1"])

    visit(page, "Graph")
    expect(page.locator(".node")).to_have_count(20)
    node = page.get_by_role("button", name=TIP).locator("circle")

    def moved_by(gesture):
        before = node.bounding_box()
        gesture()
        return [round(node.bounding_box()[axis] - before[axis]) for axis in "xy"]

    def drag(x, y):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 30, y + 20, steps=2)
        page.mouse.up()
        page.evaluate("new Promise(requestAnimationFrame)")

    corner = page.locator(".graph").bounding_box()
    assert moved_by(lambda: drag(corner["x"] + 8, corner["y"] + 8)) == [30, 20]
    assert moved_by(lambda: press(page, "Zoom out")) != [0, 0]
    box = node.bounding_box()
    assert moved_by(lambda: drag(box["x"] + 6, box["y"] + 6)) == [30, 20]
    expect(page.locator("#drawer")).to_be_hidden()
    page.get_by_label("Labels").uncheck()
    expect(page.locator(".node text:not(.crowded)")).to_have_count(0)
    page.get_by_role("button", name="uuidv7", exact=True).locator("circle").click()
    expect(page.locator(".heading")).to_contain_text("1 memory around “uuidv7”")
    page.get_by_role("checkbox", name="Entities").uncheck()
    expect(page.locator(".node")).to_have_count(1)
    node.click()
    expect(page.locator("#drawer")).to_contain_text(TIP)
    press(page, "Close")
    link(page, "Show as a list").click()
    expect(page.locator(".card .title")).to_have_text([TIP])
    page.get_by_label("Entity").get_by_title("uuidv7").click()
    expect(page.locator(".card")).to_have_count(12)


def test_notes_that_were_merged_are_not_shown_as_replacing_each_other(page, user):
    for stem, newer in {"merged": None, "one": "merged", "two": "merged", "zero": "two"}.items():
        user.write_note(stem, "Body.", superseded_by=newer)
    page.goto("/#/superseded")
    expect(page.locator(".chain .title")).to_have_text(["merged", "one", "two", "zero"])
    joins = [card.get_attribute("data-join") for card in page.locator(".chain .card").all()]
    assert joins == [None, "replaces", "and", "replaces"]


def test_review_history_the_tester_and_live_activity(page, sample, user):
    page.goto("/#/review")
    items = page.locator(".review")
    expect(items).to_have_count(4)
    verdicts = {
        "skill": "Approve",
        "contradiction": "Approve",
        "duplicate": "Reject",
        "quarantine": "Reject",
    }
    for left, (kind, verdict) in zip((3, 2, 1, 0), verdicts.items(), strict=True):
        press(page.locator(f"[data-review={kind}]"), verdict)
        expect(items).to_have_count(left)
    assert "round once" in (user.folder / ".claude/skills/billing/SKILL.md").read_text()
    assert "superseded_by: vat" in next(sample.glob("documents/vat-*each-line*.md")).read_text()
    assert any(name.startswith("drain-the-queue") for name in files_under(sample / "archived"))

    visit(page, "Recall tester")
    page.get_by_label("Project").select_option("example.com/acme/shop")
    page.get_by_label("Prompt").fill("Where is VAT rounded on the invoice total?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Injected").locator("pre")).to_contain_text("[vat]")
    expect(page.get_by_label("Withheld")).to_contain_text("It is superseded")

    page.goto("/#/activity?note=money&tab=history")
    expect(page.get_by_label("Taught by")).to_contain_text("don't use floats for money")
    expect(page.get_by_label("Recalled")).to_contain_text("Add a discount")
    press(page, "Close")
    link(page, "Errors").click()
    expect(page.locator(".events li")).to_contain_text(["rate limited"])
    link(page, "Notes").click()
    expect(page.locator(".events li").first).to_contain_text("Note archived")
    path = user.write_note("fresh", "# Arrived while watching")
    newest = page.locator(".events li", has_text="Arrived while watching")
    newest.get_by_role("button").click()
    told(page, "Undone")
    assert not path.exists()
    user.run("verify")


def test_note_text_stays_text_in_every_view(page, user):
    markup = "<img src=x onerror=alert(1)>"
    body = (
        f"{markup}\n\n[go](javascript:alert(1)) ![pic](/static/icon.svg)\n\n|a|\n|-:|\n|[b](b.md)|"
    )
    fields = dict.fromkeys(("title", "key_insight", "category", "scope", "project"), markup)
    path = user.write_note("a", body, tags=[markup, "__proto__"], quarantine=True, **fields)
    path.with_suffix(".entities.yaml").write_text(f"entities: ['{markup}']")
    user.write_note("b", "# Linked", superseded_by="a")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/")
    for view in VIEWS:
        visit(page, view)
        if view not in ("Archived", "Recall tester"):
            expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
    link(page, markup).click()
    expect(page.locator(".prose")).to_contain_text(markup)
    assert page.locator("#drawer img, #drawer [href^=javascript]").count() == 0
    page.locator(".prose td.align-right a").click()
    expect(page.locator("#drawer > header")).to_contain_text("Linked")


def test_empty_views_give_advice_and_long_ones_are_paged(page, user):
    page.goto("/")
    for view in VIEWS:
        visit(page, view)
        expect(page.locator(".empty h2")).to_have_text(re.compile("^(No|The archive|Try)"))
    for number in range(60):
        user.write_note(f"n{number}", "Body.")
    visit(page, "Timeline")
    press(page, "Show more (10 left)")
    expect(page.locator(".thread li")).to_have_count(60)
    visit(page, "Activity")
    press(page, "Show earlier")
    expect(page.locator(".events li", has_text="Note captured")).to_have_count(60)
