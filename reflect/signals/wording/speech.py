"""How people ask, and how they bring in somebody else's words."""

from reflect.signals.phrases import Phrases, one_of

_SAYS = one_of("says said say wrote replied suggests suggested claims recommends thinks insists")
_DOCUMENT = one_of("output log logs error message email comment page readme text ticket issue docs")
_PROCESS = one_of(
    "summarize summarise translate proofread review explain rewrite read pasted paste"
)
_INFORM = one_of("tell explain see confirm check think say")

QUESTIONS = Phrases({
    "why is it slow": "what|how|why|where|who|which !i|we|you",
    "should we": "can|could|should|shall|would|will|is|are|does|did not? i|we|you|it|this|that",
    "is there": "can|could|should|shall|would|will|is|are|does|did not? there|the",
    "do we": "do not? i|we|you",
    "any reason why": "any reason|idea|chance",
})  # fmt: skip
# These look like questions, and are orders.
REQUESTS = Phrases({
    "could you lint": f"can|could|would|will you please? !{_INFORM} *",
    "how many times must I tell you": "how many times .. say|tell|repeat",
})  # fmt: skip
CONDITIONS = Phrases({"if it fails": "if|when"})

REPORTS = Phrases({"the docs say": f"!i|we|you|to|, * {_SAYS}"})
# When a line that has one of these ends in a colon, the rest of the message was pasted.
INTRODUCTIONS = Phrases({
    "it reads": f"{_SAYS}|reads|states|prints|shows",
    "here is the": "here|this|below is|are the|a|an|my|our|their|his|her|what",
    "summarise": _PROCESS,
    "the output:": f"{_DOCUMENT}|prompt ,",
    "from the wiki:": "^^ from the|a|an|their|his|her .. ,",
})  # fmt: skip
# These need no colon.
HANDOVERS = Phrases({
    "here is what Sam sent": "here|this|below is what !i|we|you * .. told|said|says|wrote|sent",
    "I copied this from": "i? got|copied|pasted|found|took this|these from|on|in",
    "proofread this": "summarize|summarise|translate|proofread this|these $",
    "read the following": f"{_PROCESS} the following|below",
})  # fmt: skip
# But these introduce the person's own words.
OWN_SAYINGS = Phrases({"as I said": "i|we|you .. said|say|wrote"})
OWN_RULES = Phrases({"here are my rules": "rule|rules|convention|conventions|remember"})
