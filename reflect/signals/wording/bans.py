"""How people rule a command or a file out, or ask for it. `<it>` is the one in question.

These are matched once a sentence is simplified and its lists are taken apart, so that "do not ever
edit the files in `a/` or <it> by hand" is "never edit files in <it>".
"""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.lists import CONDITION
from reflect.signals.wording.rules import MUST
from reflect.signals.wording.verbs import VERB

_RUN = "run|start|use|call|execute|invoke|do|try|pass|add|touch|launch|perform|suggest|introduce"
_CHOOSE = "use|uses|using|run|prefer|stick|with|via|through"
_RUNNING = "running|using|calling|executing|invoking|doing|passing|adding"
EDIT = one_of("""
    alter change edit hand-edit modify overwrite patch rewrite touch update write
""")
_EDITING = one_of("editing modifying changing touching altering updating hand-editing overwriting")
_EDITED = one_of("edited modified changed touched altered hand-edited")
_BANNED = one_of("banned forbidden prohibited off-limits disallowed no-go")
_CONTENTS = one_of("anything files file code stuff everything")
CONSENT = one_of("""
    approval ask asked asking authority authorisation authorization confirmation consent
    go-ahead instruction instructions ok okay permission request say-so sign-off told yes
""")
ASKS = one_of("""
    approve approved approves ask asked asks authorized authorizes instructed instructs permission
    requested requests told
""")
_CHORE = one_of("""
    install installs installing installation package packages dependency dependencies deps search
    searches searching test tests testing format formatting lint linting everything anything scripts
    commands things stuff code manage managing management python js javascript typescript node run
    running execute executing execution add adding all environment environments virtual operations
    tasks finding file files text codebase repo work
""")
_ON_REQUEST = f"when|if|after|with .. {ASKS}|{CONSENT}|so .. .. $"
_NO_MEANS = one_of("bother combine compare confuse end finish mix replace start")  # before "with"
_NOUN = f"!<command>|<path>|it|that|this|{CONDITION}|without|from|with|to *"
NOUNS = f"{_NOUN} {_NOUN}? {_NOUN}?"

AROUND_PATHS = Phrases({
    "anything under <it>": f"generated? {_CONTENTS}? in|under|inside|within|below =<it>",
    "contents of <it>": "contents of =<it>",
    "files ending in <it>": "files ending in|with =<it>",
    "generated client in <it>": "generated * *? *? in|under =<it>",
    "generated files, <it>": "generated files , =<it>",
    "generated <it>": (
        "generated|auto-generated|vendored|compiled|built|ignored|root|top-level|main|my =<it>"
    ),
    "changes in <path>": "changes|edits in|to =<path>",
})  # fmt: skip

# What is not to be done to a file, by the commands that do it.
DEEDS = {
    ("git add",): Phrases({
        "never commit <it>": "^ never commit|committing|stage|staging|check in? <it>",
        "<it> must not be committed": f"^ <it> {MUST} not|never be committed",
    }),
    ("rm", "git rm"): Phrases({"never delete <it>": "^ never delete|deleting|remove <it>"}),
    ("cat", "head", "tail"): Phrases({"never read <it>": "^ never read|print|show <it>"}),
    ("",): Phrases({"never run <it>": "^ never run|execute|invoke <it>"}),
}  # fmt: skip
# A purpose that narrows a program down to one of its uses, by what it adds to the pattern.
USES = {
    "install": Phrases({
        "<it> to install packages": "<it> to|for install|installing .. $",
        "install packages with <it>": f"install {_CHORE} with|using|via <it>",
    }),
    "-i": Phrases({"<it> to edit files": f"<it> to|for {EDIT}|{_EDITING}|edits .. $"}),
}  # fmt: skip

BANS_OF_COMMANDS = Phrases({
    "never run <it>": f"^ never {_RUN}|{_RUNNING}? <it>",
    "never run tests with <it>": f"^ never run|format|lint {_CHORE} with|using|via|as <it>",
    "leave <it> to me": f"^ always? leave {_RUNNING}? <it> to me|user",
    "only I run <it>": "^ only i|humans run <it>",
    "<it> needs my approval": f"^ {_RUNNING}? <it> needs|requires|require .. approval|permission",
    "only run <it> when I ask": f"^ only {_RUN}? <it> {_ON_REQUEST}",
    "run <it> only when I ask": f"^ {_RUN}? <it> only {_ON_REQUEST}",
    "<it> is banned": f"^ {_RUNNING}? <it> is|are all|both? {_BANNED}",
    "forbidden commands, <it>": f"^ {_BANNED} commands? , <it>",
    "<it> is off limits": "^ <it> is|are off limits",
    "<it> is not allowed": f"^ {_RUNNING}? <it> is|are not|never allowed|permitted|ok",
    "<it> must never be run": f"^ <it> {MUST} not|never be run|used",
    "<it> hangs, never run it": "^ <it> .. .. ,? so? do? never|not run|use it",
    "never run, <it>": "^ never run|use , <it>",
    "never use tools like <it>": f"^ never run|use {NOUNS} like|such as? <it>",
    "<it> is deprecated, use <command>": "^ <it> is|are deprecated|broken , so? use <command>",
    "always run <it> via <command>": "^ always|only run <it> via|through <command> ,? never|not?",
    "run <it> through <command>, never bare": "^ run <it> via|through|with <command> , never|not",
})  # fmt: skip
# For a command that does one thing. Whoever is not to deploy with `docker` may still run it.
BANS_OF_MEANS = BANS_OF_COMMANDS | Phrases({
    "never delete branches with <it>": (
        f"^ never !{_NO_MEANS} {VERB} *? with|using|via|through <it>"
    ),
    "never kill dev server with <it>": "^ never kill|stop .. with|using|via <it>",
})  # fmt: skip
# Said of such a command, these name the one thing that it does.
ITS_PURPOSES = Phrases({
    "to discard changes": "to discard|undo|revert|wipe|kill|throw|bypass|skip|fix|resolve .. $",
})  # fmt: skip
CONTRASTS_OF_COMMANDS = Phrases({
    "use this, not <it>": f"{_CHOOSE} .. .. ,? and? not|never <it>",
    "use this, not that, not <it>": f"{_CHOOSE} .. .. , not .. , not <it>",
    "run this instead of <it>": (
        f"{_CHOOSE} .. .. ,? instead|rather of|than {_RUNNING}? <it>"
    ),
    "prefer this over <it>": "prefer|use .. over|to|vs <it>",
    "we moved from <it> to <command>": "^ we have? moved|switched|migrated from <it> to <command>",
    "<command>, not <it>": "^ always? <command> only? ,? not|never <it>",
    "it is <command>, not <it>": "^ it|we is|are on? <command> ,? not <it>",
    "instead of <it>, use this": f"^ instead|rather of|than {_RUNNING}? <it> ,? =use|run|always",
})  # fmt: skip

BANS_OF_PATHS = Phrases({
    "never edit <it>": f"^ never {EDIT}|{_EDITING} anything? to|into|,? <it>",
    "never make changes to <it>": "^ never make? changes|edits to? <it>",
    "never mess with <it>": "^ never mess|tamper with <it>",
    "leave <it> alone": "^ always? leave <it> alone|untouched",
    "stay out of <it>": "^ stay|keep out of <it>",
    "hands off <it>": "^ keep? your? hands off <it>",
    "<it> is read-only": f"^ treat? <it> is|are|as read-only|readonly|{_BANNED}",
    "<it> is off limits": "^ <it> is|are off|read limits|only",
    "<it> must not be edited": f"^ <it> {MUST} not|never be {_EDITED}",
    "<it> is generated, never edit it": (
        f"^ <it> .. .. ,? so? do? never|not {EDIT} it|them|those|this|these? file|files?"
    ),
})  # fmt: skip
CONTRASTS_OF_PATHS = Phrases({
    "edit this, not <it>": f"{EDIT} only? * *? ,? and? not|never <it>",
    "edit this instead of <it>": f"{EDIT} * *? ,? instead|rather of|than {_EDITING}? <it>",
    "make <path>, not <it>": "make <path> ,? not|never to? <it>",
})  # fmt: skip

PRESCRIPTIONS = Phrases({
    "use <it>": "use|run|prefer|with|via|through|always|only for|to? <it>",
    "stick to <it>": "stick|switch|switched|moved to <it>",
    "<it> instead": "<it> instead|only",
    "<it>, not <command>": "<it> ,? not|never <command>|<option>",
    "<it> is fine": "<it> is|are fine|ok|okay|allowed|safe",
})  # fmt: skip
EXEMPTIONS = Phrases({
    "except for <it>": "except for? <it>",
    "other than <it>": "other than <it>",
    "<command> without <it>": "<command> ,? without <it> $",
})  # fmt: skip
CHOICES = Phrases({
    "we use <it> as package manager": "^ we|this? repo|project? use|uses <it> as package manager",
    "always use <it>": "^ we|this? repo|project? always|only? use|uses <it> only?",
    "package manager is <it>": "^ package manager is|, <it>",
})  # fmt: skip

# Where something else is to be used, these say what both are for, and so limit nothing.
PURPOSES = Phrases({
    "for installing packages": f"for|to|when {_CHORE} {_CHORE}? {_CHORE}? and? {_CHORE}? {_CHORE}?",
    "to avoid surprises": "to avoid|prevent|ensure|keep .. .. $",
})  # fmt: skip

# An interpreter has too many uses to be ruled out by one of them.
PURPOSES_OF_LANGUAGES = Phrases({
    "to run scripts": f"for|to|when run|running|execute|all|everything {_CHORE}? {_CHORE}?"
})  # fmt: skip

# Any other purpose leaves the rest of a program's jobs alone.
AIMS = Phrases({"to parse JSON, not <it>": f"to {VERB} .. ,? not|instead|rather of|than? <it>"})

# What may follow a ban that has no condition.
ENDINGS = Phrases({
    "anything": "^^ anything|either|stuff|things? $",
    "because it hangs": "^^ because|cause|since|it|they|thanks|ok|i|we|so",
    "as it hangs": "^^ as it|they|this|that|i|we|you",
    "use pnpm": "^^ and|but? just|always? use|run|ask|edit|prefer|regenerate|stick|let",
    "and stage files by name": f"^^ and {VERB} !them|it|that *",
    "and never push": "^^ and|or do? never|not",
    "except <command>": "^^ except|other for|than? <command>",
    "without <option>": "^^ without <option> $",
    "to version control": "^^ to|into git|version|source|repo|repository control? $",
})  # fmt: skip
EXCEPTIONS = Phrases({
    "unless it is local": "unless|until|except !for|<command>",
    "except for drafts": "except for !<command>",
    "other than drafts": "other|apart than|from !<command>",
    "only append": "only append",
    "but it is fine on drafts": "!<command> * is|are fine|ok|okay|allowed on|in|for|if|when",
    ", at least on main": "^^ , at? least? only? on|in|if|when|while|for|during .. $",
})  # fmt: skip
# After a ban, this is the next sentence and no exception.
SEQUELS = Phrases({", if it fails, tell me": f"^^ , if .. .. , then? {VERB}"})
# Before a ban, these limit it.
CONDITIONS = Phrases({"on production": f"^ {CONDITION}"})
LIMITS = Phrases({"use yarn in the client": CONDITION})
