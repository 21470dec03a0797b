from collections import Counter

import click

from reflect.cli.naming import shown
from reflect.cli.opening import readable
from reflect.cli.output import format_option, say, say_json, say_table
from reflect.home import Home

_GRAPH = """SELECT (SELECT count(DISTINCT entity) FROM mentions),
                   (SELECT count(*) FROM (SELECT DISTINCT source, target FROM relations))"""


@click.command("stats")
@format_option()
@click.pass_obj
def command(home: Home, format: str) -> None:
    """Count the notes by category and confidence."""
    with readable(home) as catalog:
        notes = catalog.in_place()
        entities, relationships = catalog.db.execute(_GRAPH).fetchone() if notes else (0, 0)
    with_sidecars = sum(note.has_sidecar for note in notes)
    categories = Counter(shown(note.category) for note in notes).most_common()
    confidence = sorted(Counter(note.confidence for note in notes).items())
    if format == "json":
        say_json(
            {
                "documents": len(notes),
                "repo": str(home.kb),
                "entities": entities,
                "relationships": relationships,
                "with_sidecars": with_sidecars,
                "categories": dict(categories),
                "confidence": dict(confidence),
            }
        )
        return
    totals = {
        "Total Documents": len(notes),
        "Repository": home.kb,
        "Graph Entities": entities,
        "Graph Relationships": relationships,
        "Docs with Entities": f"{with_sidecars}/{len(notes)}",
    }
    say_table(("", ""), totals.items())
    if not notes:
        say('\nNo notes yet. `reflect remember "..."` makes one.')
        return
    for heading, rows in (("By Category", categories), ("By Confidence", confidence)):
        say()
        say_table((heading, "Notes"), rows)
