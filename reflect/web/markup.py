"""A note's markdown as HTML that is safe to put in the page."""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

# The rest is shown as it is written: parsing 1 MiB can take 20 seconds and 600 MB.
MOST_RENDERED = 100_000

_EXTERNAL = re.compile(r"https?://|mailto:", re.IGNORECASE)
_NEW_TAB = {"target": "_blank", "rel": "noopener noreferrer"}

NoteId = Callable[[str], str | None]


def to_html(markdown: str, id_of_file: NoteId) -> str:
    """Raw HTML stays text, an image becomes a link, and a link leads to the web or to a note."""
    if len(markdown) > MOST_RENDERED:
        start = markdown[:MOST_RENDERED].rpartition("\n\n")[0]
        rest = escape(markdown.removeprefix(start))
        return f'{to_html(start, id_of_file)}<pre class="rest">{rest}</pre>'
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    tokens = parser.parse(markdown)
    for token in tokens:
        # The content security policy forbids the `style` with which columns are aligned.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).replace("text-align:", "align-"))
        for child in token.children or ():
            if child.type == "link_open":
                _aim(child, id_of_file)
            elif child.type == "image":
                _unload(child)
    return str(parser.renderer.render(tokens, parser.options, {}))


def _aim(link: Token, id_of_file: NoteId) -> None:
    target = str(link.attrs.pop("href"))
    if _EXTERNAL.match(target):
        link.attrs |= {"href": target, **_NEW_TAB}
    elif id := id_of_file(unquote(target.partition("#")[0].rpartition("/")[2])):
        link.attrs["href"] = f"#/memories?note={quote(id, safe='')}"


def _unload(image: Token) -> None:
    source = str(image.attrs["src"])
    target = {"href": source, **_NEW_TAB} if _EXTERNAL.match(source) else {}
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in target.items())
    image.type = "html_inline"
    image.content = f'<a class="image"{attributes}>Image: {escape(image.content or source)}</a>'
