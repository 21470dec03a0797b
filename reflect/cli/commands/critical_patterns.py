import click

from reflect import clock
from reflect.cli.naming import described
from reflect.cli.opening import readable
from reflect.cli.output import format_option, say, say_json
from reflect.home import Home
from reflect.notes.note import Note
from reflect.text import counted


@click.command("critical-patterns")
@click.option("-l", "--language", default="", help="Keep notes with this language or tag.")
@click.option("-d", "--domain", default="", help="Keep notes with this tag, or this in their text.")
@format_option("text", "json")
@click.pass_obj
def command(home: Home, language: str, domain: str, format: str) -> None:
    """List the high-confidence patterns and architecture decisions."""
    with readable(home) as catalog:
        patterns = [
            described(stored)
            for stored in catalog.live(clock.now(), team=True)
            if stored.confidence == "high"
            and stored.category.lower() in ("architecture-decisions", "patterns")
            and _is_about(catalog.revision(stored).note, language.lower(), domain.lower())
        ]
    if format == "json":
        say_json({"count": len(patterns), "patterns": patterns})
        return
    say(counted(len(patterns), "critical pattern") if patterns else "No critical patterns found.")
    for pattern in patterns:
        say(f"\n{pattern['title']}\n  {pattern['key_insight']}")


def _is_about(note: Note, language: str, domain: str) -> bool:
    tags = [tag.lower() for tag in note.tags]
    in_language = language in ("", note.text("language").lower(), *tags)
    return in_language and (domain in tags or domain in note.body.lower())
