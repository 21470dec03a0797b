"""How people rule a command or a file out, or ask for it. `<it>` is the one in question.

The phrases are matched once the `FILLERS` are gone, so "never ever edit any of the files in
<it> by hand" is "never edit <it>", and `signals.lists` has taken the other things of a list away.
"""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.lists import CONDITION
from reflect.signals.wording.rules import MUST, PLACE
from reflect.signals.wording.verbs import VERB

_NEVER = "do? never|not"
_YOU_NEVER = f"!not you|we|agent|agents|claude? {MUST}|may|can|do? never|not ,? ,?"
_RUN = "run|start|use|call|execute|invoke|do|try|pass|add|touch|launch|perform|suggest"
_CHOOSE = "use|uses|using|run|prefer|stick|with|via|through"
_RUNNING = "running|using|calling|executing|invoking|doing|passing|adding"
_EDIT = one_of("edit modify change touch alter update overwrite hand-edit patch rewrite write")
_EDITING = one_of("editing modifying changing touching altering updating hand-editing overwriting")
_EDITED = one_of("edited modified changed touched altered hand-edited")
_BANNED = one_of("banned forbidden prohibited off-limits disallowed")
_CONTENTS = one_of("anything files file code stuff everything")
_CONSENT = one_of("""
    approval asked asking authorisation authorization confirmation consent go-ahead instruction
    instructions ok okay permission request say-so sign-off told yes
""")
_WHOSE = one_of("""
    a an being clear direct explicit explicitly express first getting human is me my owner prior
    specific the user users written your
""")
_LEAVE = f"{_WHOSE}? {_WHOSE}? {_WHOSE}? {_WHOSE}? ,? {_WHOSE}? {_CONSENT}"
_ASKS = one_of("""
    approve approved approves ask asked asks authorized authorizes instructed instructs permission
    requested requests told
""")
_I_SAY = "i|user|explicitly|specifically confirm|confirms|request|say|says|tell|tells|want|wants"
_CHORE = one_of("""
    install installs installing installation package packages dependency dependencies deps search
    searches searching test tests testing format formatting lint linting everything anything scripts
    commands things stuff code manage managing management python js javascript typescript node run
    running execute executing execution add adding all environment environments virtual operations
    tasks finding file files text codebase repo work
""")
_ON_REQUEST = f"when|if|after|with .. {_ASKS}|{_CONSENT}|so .. .. $"
_NO_MEANS = one_of("bother combine compare confuse end finish mix replace start")  # before "with"
_CONTRARY = one_of("not never no instead rather only except but without")
_NOUN = f"!<command>|<path>|it|that|this|{CONDITION}|without|from|with|to *"
_NOUNS = f"{_NOUN} {_NOUN}? {_NOUN}?"

FILLERS = Phrases({
    "the": one_of("""
        the a an any our ever please pls plain bare raw directly manually yourself again anymore
        here locally anywhere everywhere automatically unprompted unasked whatsoever direct
        manual proactively exclusively strictly absolutely straight
    """),
    "on any cluster": "on|against any * $",
    "in any form": "in|at|for|under any form|way|case|level|time|point|reason|circumstances",
    "try to run": f"try|attempt to ={VERB}|<command>",
    "when possible": "when|where|whenever|wherever|if possible|available",
    "by hand": "by hand",
    "hand edit": "hand =edit|editing|edited",
    "on your own": "on your own",
    "for anything": "for anything|everything $",
    "globally with npm": "globally =with|using|via",
    "at all": "at all",
    "no matter what": "no matter what",
    "in this repo": f"in|for|on|from|within this|our|the|any|every {PLACE}|machine|workspace",
    "in this shared repo": f"in this !{CONDITION} * {PLACE}",
    "in Python projects": "in|for js|ts|js/ts|javascript|typescript|node|python|rust|go projects",
    "from your machine": "on|from my|your|the machine|laptop|terminal|shell|cli",
    "in all my projects": "in|for|across all|any of? my|our? projects|repos",
    "from now on": "from now on",
    "going forward": "going forward",
    "in future": "in the? future",
    # A guard yields to a second try, which is just what these ask for.
    "without my explicit approval": f"without {_LEAVE} .. .. $",
    "without separate approval": "without !*ing .. approval|permission|consent .. $",
    "unless the user asks for it": f"unless|until .. .. {_ASKS} .. .. .. $",
    "unless I say so": f"unless|until .. {_I_SAY} .. .. $",
    "unless explicitly needed": "unless .. explicitly * .. $",
    "before asking me": "without|before first? asking|checking|telling in? with? me|user .. $",
    "without confirming first": "without confirming|checking first? $",
    "unless necessary": "unless it? is? really|absolutely|strictly? necessary|needed|required $",
    "unless task requires it": "unless task|change|objective requires|needs it $",
    "unless you mean to": "unless you really|intentionally? intend|mean|want|know|have .. .. $",
})  # fmt: skip
AROUND_PATHS = Phrases({
    "anything under <it>": f"generated? {_CONTENTS}? in|under|inside|within|below =<it>",
    "contents of <it>": "contents of =<it>",
    "generated client in <it>": "generated * in|under =<it>",
    "generated <it>": (
        "generated|auto-generated|vendored|compiled|built|ignored|root|top-level|main|real =<it>"
    ),
    "changes in <path>": "changes|edits in|to =<path>",
})  # fmt: skip
# After a mention, these only say what it is.
LABELS = frozenset(
    {"file", "files", "folder", "directory", "dir", "command", "commands", "flag", "option", "cli",
     "script", "branch", "ones", "contents", "project", "folders", "directories", "tool", "flags"}
)  # fmt: skip

# In brackets, these bear on the words just before.
INTERRUPTIONS = Phrases({"not pip": f"^^ {_CONTRARY}|{CONDITION}"})
EXAMPLES = Phrases({"such as": "such as", "like": "like|including"})
# What the mentions in a bracket spell out. In "never skip the tests (`make test`)" they do not.
EXPLAINED = Phrases({
    "run the seed script (": (
        f"run|start|use|no|avoid|{_EDIT} the|a|any? {_NOUNS} ("
    ),
})  # fmt: skip

# What makes one mention of two.
JOINS = Phrases({
    "<command> with <option>": "<command> with|using? <option>",
    "<option> with <command>": "<option> with|to|on|when|for|in|while you? <command>",
    "<command> with <command>": "<command> with <command>",
    "pipe <command> into <command>": "pipe|piping <command> to|into|through <command>",
})  # fmt: skip
_BRANCH = "main|master|develop|trunk"  # the others are also places to deploy to
DESTINATIONS = Phrases({
    "to main or master": f"^^ to|on|into|onto {_BRANCH} or {_BRANCH} branch|branches?",
    "to staging branch": "^^ to|into production|staging|release|dev branch",
    "to main branch": f"^^ to|on|into|onto origin? {_BRANCH} branch?",
    "to remote repository": "^^ to remote|origin|github repository|repo?",
})  # fmt: skip

# What is not to be done to a file, by the commands that do it.
DEEDS = {
    ("git add",): Phrases({
        "never commit <it>": f"^ {_YOU_NEVER} commit|stage|check in? <it>",
        "stop committing <it>": "^ stop|avoid committing|staging <it>",
        "<it> must not be committed": f"^ <it> {MUST} not|never be committed",
    }),
    ("rm", "git rm"): Phrases({"never delete <it>": f"^ {_YOU_NEVER} delete|remove <it>"}),
    ("cat", "head", "tail"): Phrases({"never read <it>": f"^ {_YOU_NEVER} read|print|show <it>"}),
    ("",): Phrases({"never run <it>": f"^ {_YOU_NEVER} run|execute|invoke <it>"}),
}  # fmt: skip
# A purpose that narrows a program down to one of its uses, by what it adds to the pattern.
USES = {
    "install": Phrases({
        "<it> to install packages": "<it> to|for install|installing .. $",
        "install packages with <it>": f"install {_CHORE} with|using|via <it>",
    }),
    "-i": Phrases({"<it> to edit files": f"<it> to|for {_EDIT}|{_EDITING}|edits .. $"}),
}  # fmt: skip

BANS_OF_COMMANDS = Phrases({
    "never run <it>": f"^ {_YOU_NEVER} {_RUN}? <it>",
    "never run tests with <it>": f"^ {_YOU_NEVER} run|format|lint {_CHORE} with|using|via|as <it>",
    "stop using <it>": f"^ stop|quit|avoid {_RUNNING}? <it>",
    "refrain from using <it>": f"^ refrain|stay away? from {_RUNNING}? <it>",
    "no more <it>": f"^ no more? {_RUNNING}? <it>",
    "you are not allowed to run <it>": f"^ you are not|never allowed? to {_RUN}? <it>",
    "I don't want you to run <it>": f"^ i {_NEVER} want you to? {_RUN}|{_RUNNING}? <it>",
    "make sure you never run <it>": f"^ make|be sure you|to? {_NEVER} to? {_RUN}? <it>",
    "remember not to run <it>": f"^ remember to? never|not to? {_RUN}? <it>",
    "under no circumstances run <it>": f"^ under no circumstances ,? should? you? {_RUN}? <it>",
    "I told you not to use <it>": f"^ i told|asked you to? not|never to? {_RUN} <it>",
    "we no longer use <it>": "^ we no longer use|run <it>",
    "ask me before running <it>": (
        f"^ always? ask|check|confirm with? me? first? before you? {_RUN}|{_RUNNING}? <it>"
    ),
    "get approval before <it>": f"^ always? get|ask for? {_LEAVE} before {_RUNNING}? <it>",
    "<it> needs my approval": f"^ {_RUNNING}? <it> needs|requires|require .. approval|permission",
    "only run <it> when I ask": f"^ only {_RUN}? <it> {_ON_REQUEST}",
    "run <it> only when I ask": f"^ {_RUN}? <it> only {_ON_REQUEST}",
    "<it> is banned": f"^ {_RUNNING}? <it> is|are all|both? {_BANNED}",
    "forbidden commands, <it>": f"^ {_BANNED} commands? , <it>",
    "<it> is off limits": "^ <it> is|are off limits",
    "<it> is not allowed": f"^ {_RUNNING}? <it> is|are not|never allowed|permitted",
    "<it> must never be run": f"^ <it> {MUST} not|never be run|used",
    "<it> hangs, never run it": f"^ <it> .. .. ,? so? {_NEVER} run|use it",
    "never run, <it>": f"^ {_YOU_NEVER} run|use , <it>",
    "never use tools like <it>": f"^ {_YOU_NEVER} run|use {_NOUNS} like|such as? <it>",
    "<it> is deprecated, use <command>": "^ <it> is|are deprecated|broken , so? use <command>",
    "always run <it> via <command>": "^ always|only run <it> via|through <command> ,? never|not?",
    "run <it> through <command>, never bare": "^ run <it> via|through|with <command> , never|not",
})  # fmt: skip
# For a command that does one thing. Whoever is not to deploy with `docker` may still run it.
BANS_OF_MEANS = BANS_OF_COMMANDS | Phrases({
    "never delete branches with <it>": (
        f"^ {_YOU_NEVER} !{_NO_MEANS} {VERB} *? with|using|via|through <it>"
    ),
    "never kill dev server with <it>": f"^ {_YOU_NEVER} kill|stop .. with|using|via <it>",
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
    "<command>, not <it>": "^ always? <command> only? ,? not|never <it>",
    "it is <command>, not <it>": "^ it|we is|are on? <command> ,? not <it>",
    "instead of <it>, use this": f"^ instead|rather of|than {_RUNNING}? <it> ,? =use|run|always",
})  # fmt: skip

BANS_OF_PATHS = Phrases({
    "never edit <it>": f"^ {_YOU_NEVER} {_EDIT} to|into|,? <it>",
    "never make changes to <it>": f"^ {_YOU_NEVER} make changes|edits to? <it>",
    "never mess with <it>": f"^ {_YOU_NEVER} mess|tamper with <it>",
    "stop editing <it>": f"^ stop|quit|avoid|no {_EDITING} <it>",
    "no edits to <it>": "^ no more? hand? edits|changes to? <it>",
    "you are not allowed to edit <it>": f"^ you are not|never allowed? to {_EDIT} <it>",
    "I don't want you to edit <it>": f"^ i {_NEVER} want you to? {_EDIT}|{_EDITING} <it>",
    "make sure you never edit <it>": f"^ make|be sure you|to? {_NEVER} to? {_EDIT} <it>",
    "ask me before editing <it>": (
        f"^ always? ask|check|confirm with? me? first? before you? {_EDIT}|{_EDITING} <it>"
    ),
    "leave <it> alone": "^ always? leave <it> alone|untouched",
    "stay out of <it>": "^ stay|keep out of <it>",
    "hands off <it>": "^ keep? your? hands off <it>",
    "<it> is read-only": f"^ treat? <it> is|are|as read-only|readonly|{_BANNED}",
    "<it> is off limits": "^ <it> is|are off|read limits|only",
    "<it> must not be edited": f"^ <it> {MUST} not|never be {_EDITED}",
    "<it> is generated, never edit it": (
        f"^ <it> .. .. ,? so? {_NEVER} {_EDIT} it|them|those|this|these? file|files?"
    ),
})  # fmt: skip
CONTRASTS_OF_PATHS = Phrases({
    "edit this, not <it>": f"{_EDIT} only? * *? ,? and? not|never <it>",
    "edit this instead of <it>": f"{_EDIT} * *? ,? instead|rather of|than {_EDITING}? <it>",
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
    "anything": "^^ anything|either? $",
    "because it hangs": "^^ because|cause|since|as|it|they|thanks|ok|i|we|so",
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
    "only append": "only append|add",
    "but it is fine on drafts": "!<command> * is|are fine|ok|okay|allowed on|in|for|if|when",
    ", at least on main": "^^ , at? least? only? on|in|if|when|while|for|during .. $",
})  # fmt: skip
# Before a ban, these limit it.
CONDITIONS = Phrases({"on production": f"^ {CONDITION}"})
LIMITS = Phrases({"use yarn in the client": CONDITION})
