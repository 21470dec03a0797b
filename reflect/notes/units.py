"""What markdown says, as bullets, table rows and paragraphs that can each stand alone.

It goes by lines: hooks cannot wait for a markdown parser, and many rule files are plain text.
"""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from reflect.text import one_line

_LONGEST = 600  # characters, past which a bullet or a paragraph is taken apart
_SHORT_EXAMPLE = 300
_LONGEST_LEAD = 120
_LABEL = 40
_DEEPEST = 6
_UNDER_ANY_HEADING = 7

_BULLET = re.compile(r"(?:[-*+•]\s+(?:\[[ xX]\] )?|\d{1,3}(?:[.)]\s+|、|\.(?=[^\x00-\x7f])))")
_HEADING = re.compile(r"#{1,6}(?= )|#{2,6}(?=\w)")
_BOLD_LINE = re.compile(r"\*\*[^*]{1,60}(?<![.!。])\*\*[:：]?")
_BREAK = re.compile(r"[-*_= ]{3,}|={3,} [^=]{1,40} ={3,}|§|</?[\w-]+(?: [^<>]*)?>")
_PROCEDURE = re.compile(
    r"(?i)\b(?:workflow|steps|process|procedure|how to|adding)\b|流程|步骤|手順"
)
_CELL = re.compile(r"((?:`[^`]{0,200}+`|\\.|[^|])*+)\|?")  # a bar in code, or escaped, is text
_SENTENCE_END = r"(?<=[.!?])\s+(?=[^a-z])|(?<=[。！？])"


class Unit(NamedTuple):
    headings: tuple[str, ...]  # outermost first
    text: str  # one line, with the words that lead into it
    written: str  # its own lines, with any example that follows
    lead: str = ""  # the start of `text` that is not its own

    @property
    def is_entry(self) -> bool:
        return bool(_BULLET.match(self.written)) or "|" in self.written.partition("\n")[0]


class _Block(NamedTuple):
    kind: str  # heading, item, row, code, prose or break
    lines: list[str]
    level: int = 0


def is_fence(line: str) -> bool:
    return line.lstrip().startswith(("```", "~~~"))


def level_of(line: str) -> int:
    """A heading's level, or 0 for any other line."""
    return hashes.end() if (hashes := _HEADING.match(line)) else 0


def units_of(markdown: str) -> Iterator[Unit]:
    sections: list[tuple[_Block, list[_Block]]] = [(_Block("heading", [""]), [])]
    for block in _blocks(re.sub("[\u00a0\u3000]", " ", markdown).split("\n")):
        if block.kind == "heading":
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    above: dict[int, str] = {}
    for (heading, blocks), (following, _) in pairwise([*sections, sections[0]]):
        above = {level: name for level, name in above.items() if level < heading.level}
        name = heading.lines[0].strip("#*:： \t")
        said = _under(name, _said(blocks))
        is_leaf = heading.level > 1 and following.level <= heading.level
        if not said and is_leaf and any(map(str.isalnum, name)):
            yield Unit(tuple(above.values()), name, heading.lines[0])  # it is the rule itself
        if name:
            above[heading.level] = name[:_LONGEST]
        yield from (unit._replace(headings=tuple(above.values())) for unit in said)


def _blocks(lines: list[str]) -> list[_Block]:
    blocks = [_Block("break", [])]
    closing, margin, parted = "", 0, True
    for line in lines:
        bare, last = line.strip(), blocks[-1]
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        inside = last.kind == "item" and indent > margin + 1
        if closing:
            last.lines.extend([line] * (closing != "-->"))
            ends = "-->" in bare if closing == "-->" else bare.startswith(closing)
            closing = "" if ends else closing
        elif bare.startswith("<!--"):
            closing = "" if "-->" in bare else "-->"
        elif is_fence(line) and bare.count("```") < 2:
            closing = bare[: len(bare) - len(bare.lstrip(bare[0]))]
            blocks += [] if inside else [_Block("code", [])]
            blocks[-1].lines.append(line)
        elif inside or not bare:
            last.lines.extend([line] * (last.kind == "item"))
        else:
            _add_line(blocks, bare, "" if parted else last.kind)
            margin = margin if blocks[-1] is last else indent
        parted = not bare
    return blocks


def _add_line(blocks: list[_Block], line: str, above: str) -> None:
    """`above` is the kind of the line just before it, if that is not blank."""
    last = blocks[-1].lines
    if above == "prose" and "|" in line and "-" in line and not line.strip("-:| "):
        blocks.append(_Block("row", [last.pop()[:_LONGEST]]))
    elif above == "row" and "|" in line:
        blocks.append(_Block("row", [last[0], line]))
    elif (
        above == "prose" and len(last) == 1 and line[:3] in ("===", "---") and not line.strip("=-")
    ):
        blocks[-1] = _Block("heading", last, 1 if line[0] == "=" else 2)
    elif _BREAK.fullmatch(line):
        blocks.append(_Block("break", []))
    elif level_of(line) or _BOLD_LINE.fullmatch(line):
        blocks.append(_Block("heading", [line], level_of(line) or _UNDER_ANY_HEADING))
    elif _BULLET.match(line):
        blocks.append(_Block("item", [line]))
    elif above == "prose" or (above == "item" and line[0] != "|"):
        last.append(line.lstrip("> "))
    else:
        blocks.append(_Block("prose", [line.lstrip("> ")]))


def _said(blocks: list[_Block], depth: int = 0) -> list[Unit]:
    found: list[Unit] = []
    for kind, group in groupby(blocks, key=lambda block: block.kind):
        run = [block.lines for block in group]
        if kind == "prose":
            found += [unit for lines in run for unit in _prose(lines)]
        elif kind == "code":
            _add_example(found, "\n".join(line for lines in run for line in lines))
        elif kind in ("item", "row"):
            entries = [
                u for lines in run for u in (_item if kind == "item" else _row)(lines, depth)
            ]
            leads = found and entries and _leads(found[-1].text)
            found += _led_by(found.pop(), entries) if leads else entries
    return [unit for unit in found if any(map(str.isalnum, unit.text))]


def _prose(lines: list[str]) -> Iterator[Unit]:
    """Lines that were not wrapped by an editor are a rule each."""
    wrapped = any(two[:1].islower() or one.endswith((",", "，")) for one, two in pairwise(lines))
    for written in ["\n".join(lines)] if wrapped else lines:
        if len(written) <= _LONGEST:
            yield Unit((), one_line(written), written)
            continue
        packed = [""]
        for sentence in re.split(_SENTENCE_END, written):
            if len(packed[-1]) + len(sentence) > _LONGEST // 2:
                packed.append("")
            packed[-1] += f" {sentence}"
        yield from (Unit((), one_line(part), part.strip()) for part in packed if part)


def _item(lines: list[str], depth: int) -> list[Unit]:
    """With its own bullets, unless it only labels them or they are too much to say at once."""
    written = "\n".join(lines).strip()
    own = next((n for n, line in enumerate(lines) if n and _opens_a_block(line)), len(lines))
    words = one_line(_BULLET.sub("", "\n".join(lines[:own]), count=1))
    if not lines[own:] or depth == _DEEPEST:
        whole = one_line(f"{words} {' '.join(lines[own:])}")
        return [Unit((), whole, written)] if len(whole) <= _LONGEST else [*_prose([whole])]
    first = Unit((), words, "\n".join(lines[:own]).strip())
    inner = _blocks(textwrap.dedent("\n".join(lines[own:])).split("\n"))
    if all(block.kind in ("code", "break") for block in inner):
        _add_example(found := [first], "\n".join(lines[own:]))
        return found
    entries = _said([b._replace(kind="prose") if b.level else b for b in inner], depth + 1)
    is_label = len(words) <= _LABEL and (_leads(words) or _BOLD_LINE.fullmatch(words))
    if entries and (is_label or len(written) > _LONGEST):
        return _led_by(first, entries)
    return [_joined(first, entries)._replace(written=written)]


def _row(lines: list[str], _: int) -> list[Unit]:
    """Each cell under its column's name, without which `Do` and `Don't` would read alike."""
    if len(lines) < 2:
        return []
    names, cells = (_CELL.findall(line.strip("|")) for line in lines)
    pairs = zip([name.strip(" *") for name in names] + [""] * len(cells), cells, strict=False)
    filled = ((name, cell) for name, cell in pairs if cell.strip(" -–—") and name != "#")
    said = (f"{name}: {cell}".lstrip(": ") for name, cell in filled)
    return [Unit((), one_line("; ".join(map(str.strip, said))), "\n".join(lines))]


def _under(heading: str, said: list[Unit]) -> list[Unit]:
    """A section that is only the steps of a procedure, or mere names, says one thing."""
    if not (heading and said[2:] and all(_BULLET.match(one.written) for one in said)):
        return said
    are_steps = _PROCEDURE.search(heading) and all(one.written[0].isdigit() for one in said)
    are_names = _are_names(said) and not any(one.text.endswith((".", "。")) for one in said)
    if are_steps or are_names:
        text = "; ".join(one.text for one in said)
        if len(text) <= _LONGEST:
            return [Unit((), text, "\n".join(one.written for one in said))]
    return said


def _are_names(entries: list[Unit]) -> bool:
    return all(one.text.count(" ") < 2 and len(one.text.encode()) < _LABEL for one in entries)


def _led_by(lead: Unit, entries: list[Unit]) -> list[Unit]:
    """Steps, and a list of mere names, stay together."""
    are_steps = lead.text.count(" ") > 2 and entries[0].written[0].isdigit()
    whole = _joined(lead, entries)
    if (are_steps or _are_names(entries)) and len(whole.text) <= _LONGEST:
        return [whole]
    last = [*filter(None, re.split(_SENTENCE_END, lead.text))][-1:]
    opening = one_line("".join(last), _LONGEST_LEAD)
    alone = [lead] * (opening != lead.text or not (_leads(opening) or len(opening) <= _LABEL))
    return alone + [
        one._replace(text=f"{opening} {one.text}".strip(), lead=f"{opening} {one.lead}".strip())
        for one in entries
    ]


def _joined(lead: Unit, entries: list[Unit]) -> Unit:
    text = f"{lead.text} {'; '.join(one.text for one in entries)}".strip()
    return Unit((), text, "\n".join(one.written for one in (lead, *entries)))


def _add_example(found: list[Unit], code: str) -> None:
    """Code belongs to the words before it. It is said too, if it is short or completes them."""
    before = found.pop() if found else Unit((), "", "")
    is_caption = _leads(before.text) and len(before.text) < _LABEL // 2  # such as `Bad:`
    if is_caption and found and len(found[-1].written) < 4 * _LONGEST:
        before, code = found.pop(), f"{before.written}\n{code}"
    said = one_line(" ".join(line for line in code.split("\n") if not is_fence(line)))
    is_needed = not before.text or _leads(before.text)
    fits = len(before.text) + len(said) <= _SHORT_EXAMPLE
    text = f"{before.text} {said}".strip() if is_needed or fits else before.text
    found.append(before._replace(text=text, written=f"{before.written}\n{code}".strip()))


def _opens_a_block(line: str) -> bool:
    return is_fence(line) or bool(_BULLET.match(line.lstrip()))


def _leads(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))
