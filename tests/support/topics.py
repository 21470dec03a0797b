"""A knowledge base with two topics that only the entity graph holds together."""

import json

NOTES = {
    "charges": ("A retry charged the card twice", [("gateway", "idempotency key")]),
    "column": ("Insert into a unique column first", [("idempotency key", "ledger")]),
    "books": ("Reconcile nightly", [("ledger", "gateway")]),
    "stale": ("Superseded advice", [("ledger", "gateway")]),
    "fonts": ("Subset the typefaces", [("bundle", "webfont")]),
    "images": ("Serve smaller pictures", [("bundle", "thumbnail")]),
}


def write_topics(user):
    for stem, (title, links) in NOTES.items():
        retired = {"superseded_by": "books"} if stem == "stale" else {}
        path = user.write_note(stem, f"{title}.", title=title, **retired)
        sidecar = {
            "entities": [{"name": name} for link in links for name in link],
            "relationships": [{"source": a, "target": b, "type": "uses"} for a, b in links],
        }
        path.with_suffix(".entities.yaml").write_text(json.dumps(sidecar))
