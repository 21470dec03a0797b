"""Sharing one note, or taking it back, by the route that its confidence decides."""

from dataclasses import dataclass, field
from typing import Literal

from reflect.errors import BadInput, Conflict, NotFound, Unavailable
from reflect.events.types.reviews import ReviewClosed
from reflect.files import locked, read_if_present
from reflect.home import Home
from reflect.notes.layout import folded, list_folder, sidecar_names
from reflect.notes.privacy import objection, suspected_secrets
from reflect.projections.catalog import StoredNote
from reflect.text import decode
from reflect.workers.notes.locking import refresh
from reflect.workers.notes.team_places import is_set_up, pointers_to, team_folder
from reflect.workers.store import Memory
from reflect.workers.team import commits, delivery, waiting
from reflect.workers.team.copies import copies_in, waiting_items
from reflect.workers.team.delivery import Delivery
from reflect.workers.team.git import Git, open_clone
from reflect.workers.team.mirror import mirror
from reflect.workers.team.outgoing import OutgoingNote, pack
from reflect.workers.team.validation import faults

Route = Literal["push", "pull_request", "review"]
Verdict = Literal["approved", "rejected"]


@dataclass(frozen=True)
class Shared:
    route: Route
    changed: bool  # False if the team, or the queue, had it already
    branch: str | None = None
    is_pushed: bool = False
    delivery: Delivery = field(default_factory=Delivery)


def prepare(memory: Memory, name: str) -> OutgoingNote:
    """What would leave. Its author is at hand, so even a suspicion of a secret stops it."""
    refresh(memory)
    outgoing = pack(memory, memory.notes.find(name))
    for path, data in outgoing.files.items():
        if kinds := suspected_secrets(f"{path}\n{decode(data)}", outgoing.files[outgoing.path]):
            raise BadInput(f"{path} was not shared, as it {objection(kinds)}")
        if found := faults(path, data, team_folder(memory.home)):
            raise BadInput(f"{path} was not shared: {'; '.join(found)}")
    for theirs in list_folder(team_folder(memory.home), "documents", sidecars=False):
        if theirs != outgoing.path and folded(theirs) == folded(outgoing.path):
            raise BadInput(f"a Mac cannot tell {outgoing.path} from the team's {theirs}; rename it")
    return outgoing


def route_of(home: Home, outgoing: OutgoingNote) -> Route:
    if outgoing.tier == "low" or not is_set_up(home):
        return "review"
    return "push" if outgoing.tier == "high" else "pull_request"


def share(memory: Memory, outgoing: OutgoingNote) -> Shared:
    if route_of(memory.home, outgoing) == "review":
        return Shared("review", changed=waiting.add(memory, outgoing))
    shared = _send(memory, outgoing)
    _close(memory, outgoing.note, "approved", "share")
    return shared


def unshare(memory: Memory, name: str) -> Shared:
    """Take the team's copy of a note back, by the route that sharing it would take."""
    refresh(memory)
    note = memory.notes.find(name)
    if note.place == "team":
        raise Conflict(f"{note.id} is not as you shared it; `reflect forget` mutes it for you")
    shared = _withdraw(memory, note)
    _close(memory, note, "approved", "unshare")
    if not (_close(memory, note, "rejected", "share") or shared.changed):
        raise NotFound(f"the team has no copy of {note.id}; if it is proposed, close the request")
    return shared


def _close(memory: Memory, note: StoredNote, verdict: Verdict, kind: str) -> int:
    """Answer the review items that a command has made needless."""
    items = waiting_items(memory, note, kind)
    for pointer in pointers_to(memory, note.key) if kind == "share" else ():
        pointer.unlink(missing_ok=True)
    return len(memory.append(*(ReviewClosed(item=item, verdict=verdict) for item in items)))


def _withdraw(memory: Memory, note: StoredNote) -> Shared:
    if not is_set_up(memory.home):
        return Shared("review", changed=False)
    git = open_clone(memory.home)
    with locked(memory.home.lock("team")):
        delivery.catch_up(git)
        names = [copy.file for copy in copies_in(memory, git.folder, [note])]
        paths = (f"documents/{one}" for name in names for one in (name, *sidecar_names(name)))
        if not (files := dict.fromkeys(path for path in paths if (git.folder / path).exists())):
            return Shared("review", changed=False)
        # A teammate may have shared the same words, so only what left from here needs no review.
        is_direct = note.confidence == "high" and git.ask("config", _last_sent(note))
        branch = git.trunk if is_direct else f"knowledge/withdraw-{note.key[:8]}"
        changed = commits.add(git, branch, files, f"docs(knowledge): withdraw {names[0]}")
        return _delivered(memory, git, branch, changed)


def settle_share(memory: Memory, note: StoredNote, approve: bool) -> None:
    """Carry out a reviewer's verdict: a note that still holds is sent, and any other withdrawn.

    It raises, and the item stays, if the team cannot be reached.
    """
    if approve:
        is_over = note.retired not in ("", "quarantined")
        done = _withdraw(memory, note) if is_over else _send(memory, prepare(memory, note.key))
        sent = done.delivery
        for notice in (*sent.notices, *(f"opened {url}" for url in sent.pull_requests)):
            memory.warn(notice)
        if sent.failures:
            raise Unavailable("; ".join(sent.failures))
    for pointer in pointers_to(memory, note.key):
        pointer.unlink(missing_ok=True)


def _send(memory: Memory, outgoing: OutgoingNote) -> Shared:
    git = open_clone(memory.home)
    with locked(memory.home.lock("team")):
        delivery.catch_up(git)
        is_direct = outgoing.tier == "high" and not _replaces_others_work(memory, git, outgoing)
        branch = git.trunk if is_direct else _branch_for(git, outgoing)
        if changed := commits.add(git, branch, outgoing.files, outgoing.subject):
            git.run(
                "config",
                _last_sent(outgoing.note),
                git.run("rev-parse", f"{branch}:{outgoing.path}"),
            )
        return _delivered(memory, git, branch, changed)


def _delivered(memory: Memory, git: Git, branch: str, changed: bool) -> Shared:
    delivered = delivery.deliver(git)
    if delivered.set_aside and branch == git.trunk:
        branch = delivered.set_aside
    is_pushed = bool(git.remote) and git.commit_of(branch) == git.commit_of(f"origin/{branch}")
    mirror(memory, git.folder)
    route: Route = "push" if branch == git.trunk else "pull_request"
    return Shared(route, changed, branch, is_pushed, delivered)


def _replaces_others_work(memory: Memory, git: Git, outgoing: OutgoingNote) -> bool:
    """Whether the team's file of this name is anything but what was last sent from here."""
    if read_if_present(git.folder / outgoing.path) in (None, outgoing.files[outgoing.path]):
        return False
    if git.ask("rev-parse", f"HEAD:{outgoing.path}") == git.ask(
        "config", _last_sent(outgoing.note)
    ):
        return False
    memory.warn(f"the team has another version of {outgoing.path}, so yours is proposed instead")
    return True


def _last_sent(note: StoredNote) -> str:
    """The setting in the clone that holds the blob."""
    return f"reflect.{note.key}.sent"


def _branch_for(git: Git, outgoing: OutgoingNote) -> str:
    """Named for the title, unless another note of that title has the name."""
    branch = f"knowledge/{outgoing.slug}"
    tips = filter(None, map(git.commit_of, (f"refs/heads/{branch}", f"origin/{branch}")))
    ours = all(git.ask("ls-tree", tip, "--", outgoing.path) for tip in tips)
    return branch if ours else f"{branch}-{outgoing.note.key[:6]}"
