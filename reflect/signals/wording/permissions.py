"""How people answer a request for permission."""

from reflect.signals.phrases import Phrases
from reflect.signals.wording.rules import PLACE
from reflect.signals.wording.verbs import NOT_AN_ORDER

_YES = "yes|yeah|yep|sure|ok"
_ALLOW = "allow|approve|run|do|permit"
_REFUSE = "deny|refuse|reject|block"
_WHERE = "for|in|on|under|inside"

# In the order in which they are tried.
DECISIONS = {
    "deny-always": Phrases({
        "never allow that": f"^ never ever? {_ALLOW}|again",
        "no, never force it": f"^ no|nope|deny ,? never {NOT_AN_ORDER}",
        "no, never": "^ no|nope|deny? ,? never $",
        "always refuse": f"^ always {_REFUSE}",
        "block it forever": f"^ {_REFUSE} .. always|forever|permanently",
        "don't ever run that": f"^ do not ever {_ALLOW}",
        "don't run that again": f"^ do not {_ALLOW} .. again",
    }),
    "allow-always": Phrases({
        "always allow": "^ always allow|approve|permit|ok|okay|fine",
        "allow it always": "^ allow|approve .. always",
        "yes, always": f"^ {_YES} ,? always $",
        "you can always run it": f"you can|may always {_ALLOW}",
        "that is always fine": "is always ok|okay|fine|allowed",
        "don't ask me again": "do not ask me? .. again",
        "never ask again": "never ask me? .. again",
        "no need to ask": "no need to ask me? $",
        "no need to ask first": "no need to ask me? again|anymore|next|permission|first",
        "stop asking": "^ stop asking me? $",
        "stop asking about it": "^ stop asking me? about|for? this|that|it|permission",
    }),
    "allow-scoped": Phrases({
        "yes, only in tests": f"^ {_YES} ,? but? only {_WHERE}",
        "yes, run it, but only in tests": f"^ {_YES} ,? .. ,? but only {_WHERE}",
        "allow it only if it is local": f"^ allow|approve .. ,? but? only {_WHERE}|when|if",
        "only allow reads": "^ only allow|approve",
        "only in tests": "^ only for|in|under|inside .. $",
        "allow it in this repo": f"^ allow|approve .. for|in this|the {PLACE}|folder|directory",
    }),
    "allow-once": Phrases({
        "yes": f"^ {_YES}|y|okay|allow|approve|approved|proceed",
        "go ahead": "^ go ahead",
    }),
    "deny-once": Phrases({
        "no": "^ no|nope|n|deny|denied|cancel|refuse|reject",
        "not now": "^ not now|this",
    }),
}  # fmt: skip
EXPLICIT = Phrases({"allow": "allow|allowed|approve|permit|permission|deny"})
