"""How people ask the memory to forget a rule, or to keep out of a session."""

from reflect.signals.phrases import Phrases

_KEEP = "remember|learn|record|memorize|memorise"
_SESSION = "this|our current|whole|entire? session|conversation|chat"
KEEP_OUT = Phrases({
    "don't remember anything from this session": (
        f"do not {_KEEP}|save|store anything|things i? say|said? from|in|during {_SESSION}"
    ),
    "don't remember this conversation": f"do not {_KEEP} any? of|from? {_SESSION} $",
    "remember nothing from this session": f"{_KEEP} nothing from|in {_SESSION}",
    "keep this session off the record": f"keep? {_SESSION} is? off the record $",
})  # fmt: skip

# A request's subject may be code or a quotation, which phrases do not see, so these are regular
# expressions. They are compiled only for a sentence that has one of the clues.
CLUES = (
    "forget", "unlearn", "remembering", "take back", "scrap", "gave you", "your memory",
    "from memory", "longer appl", "apply any", "disregard", "ignore the", "ignore what",
)  # fmt: skip
_LEAD_IN = (
    r"(?:(?:ok|okay|so|and|also|now|oh|hey|btw|actually|no|reflect|please|pls|just|let's|you can"
    r"|(?:can|could|would) you|i(?: want| need|'d like) you to)[,:]? )*"
)
_THE = r"(?:that|this|the|my|our)(?: old| last| earlier)?"
_THING = r"(?:rule|note|lesson|instruction|preference|convention|(?<!from )memory)s?"
_GIVEN = r"(?: that)? i gave you"
_ON = r"(?::| about| on| regarding| for| to| that(?: says)?| saying)"
_SUBJECT = r"[^,;]{1,200}?"
_RULE = (
    rf"(?:{_THE} {_THING}(?:{_GIVEN})?(?:{_ON} (?P<after>{_SUBJECT}))?"
    rf"|(?:what|everything|that) i (?:said|told you)(?: earlier| before)? (?:about|to) "
    rf"(?P<said>{_SUBJECT})|{_THE} (?P<before>{_SUBJECT}) {_THING})"
)
_IN_MEMORY = r" from (?:your )?memory"
_FOR_GOOD = r" from now on| for good| permanently"
_END = (
    rf"(?:{_IN_MEMORY}| in this (?:repo|project))?(?: please| now|{_FOR_GOOD})?"
    r"(?:[.!?]*$|(?:[,;]| -| and(?! you)| because| since) (?P<rest>.*))"
)
FORGET = (
    rf"{_LEAD_IN}(?:forget(?: about)?|unlearn|stop remembering|i take back|scrap(?= that)"
    rf"|(?:disregard|ignore)(?=.*(?:{_FOR_GOOD}))"
    rf"|(?:drop|scrap|remove|delete|erase)(?=.*(?:{_IN_MEMORY}|{_GIVEN}))) {_RULE}{_END}",
    rf"{_LEAD_IN}{_RULE} (?:no longer applies|does(?: not|n't) apply any ?more){_END}",
)
# With one of these, the rule is only waived.
WAIVER = (
    r"\b(?:here|for a (?:second|sec|moment|minute|bit|while)|in this (?!repo|project)|unless"
    r"|(?:if|when|while) (?:you|it|the|we|i)|and you)\b|, just "
)
