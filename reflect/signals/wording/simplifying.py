"""The words that change nothing in a ban, and those that come to the same."""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.bans import ASKS, CONSENT, EDIT, NOUNS
from reflect.signals.wording.lists import CONDITION
from reflect.signals.wording.rules import MUST, PLACE
from reflect.signals.wording.verbs import VERB

_WHOSE = one_of("""
    a an being clear direct explicit explicitly express first getting human is me my operator owner
    prior specific the user users written your
""")
_LEAVE = f"{_WHOSE}? {_WHOSE}? {_WHOSE}? {_WHOSE}? ,? {_WHOSE}? {CONSENT}"
_NO_LIMIT = "!on|when|if|while|during|against|me"
_I_SAY = "i|user|explicitly|specifically confirm|confirms|request|say|says|tell|tells|want|wants"
_CONTRARY = one_of("not never no instead rather only except but without")

FILLERS = Phrases({
    "the": one_of("""
        the a an any our ever please pls plain bare raw directly manually yourself again anymore
        here locally anywhere everywhere automatically unprompted unasked whatsoever direct
        manual proactively exclusively strictly absolutely straight remotely
    """),
    "on any cluster": "on|to|against any !<path>|<command> * $",
    "in any form": "in|at|for|under any form|way|case|level|time|point|reason|circumstances",
    "try to run": f"try|attempt to ={VERB}|<command>",
    "when possible": "when|where|whenever|wherever|if possible|available",
    "by hand": "by hand",
    "hand edit": "hand =edit|editing|edited",
    "on your own": "on your own",
    "by default": "by default|you",
    "for anything": "for anything|everything =,|in|here",
    "globally with npm": "globally =with|using|via",
    "at all": "at all",
    "no matter what": "no matter what",
    "in this repo": f"in|for|on|from|within this|our|the|any|every {PLACE}|machine|workspace",
    "in this folder": "in this folder|directory",
    "in this shared repo": f"in this !{CONDITION} * {PLACE}",
    "in Python projects": "in|for js|ts|javascript|typescript|node|python|rust|go projects",
    "from your machine": "on|from my|your|the machine|laptop|terminal|shell|cli",
    "in all my projects": "in|for|across all|any of? my|our? projects|repos",
    "from now on": "from now on",
    "going forward": "going forward",
    "in future": "in the? future",
    # A guard yields to a second try, which is just what these ask for.
    "without my explicit approval": f"without {_LEAVE} me? {_NO_LIMIT} .. .. $",
    "without separate approval": f"without !*ing .. approval|permission|consent {_NO_LIMIT} .. $",
    "unless the user asks for it": f"unless|until .. .. {ASKS} .. .. .. $",
    "unless I say so": f"unless|until .. {_I_SAY} .. .. $",
    "unless explicitly needed": "unless .. explicitly * .. $",
    "without telling me": f"without|before checking|telling|asking in? with? me {_NO_LIMIT} .. $",
    "without confirming first": "without confirming|checking first? $",
    "unless necessary": "unless it? is? really|absolutely|strictly? necessary|needed|required .. $",
    "unless the task requires it": "unless the task|change|objective requires|needs it $",
    "unless you mean to": "unless you really|intentionally? intend|mean|want|know|have .. .. $",
})  # fmt: skip
# After a mention, these only say what it is.
LABELS = frozenset(
    {"file", "files", "folder", "directory", "dir", "command", "commands", "flag", "option", "cli",
     "script", "branch", "ones", "contents", "project", "folders", "directories", "tool", "flags",
     "code", "processes"}
)  # fmt: skip

# These all come to "never".
NEGATIONS = Phrases({
    "you must not": f"^ !not you|we|agent|agents|claude? {MUST}|may|can|do? never|not ,? ,?",
    "stop guessing": "^ can|could? you? stop|quit =*ing|<command>",
    "avoid": "^ avoid",
    "refrain from": "^ refrain|stay away? from",
    "no more guessing": "^ no more? hand? =*ing|<command>|<option>|edits|changes",
    "you are not allowed to": "^ you are not|never allowed|permitted? to",
    "I don't want you to": "^ i do? never|not want you to?",
    "I'd rather you didn't": "^ i would rather|prefer you did? not",
    "could you not": "^ can|could you not",
    "make sure you never": "^ make|be sure you|to? do? never|not to?",
    "remember not to": "^ remember to? never|not to?",
    "under no circumstances": "^ under no circumstances ,? should? you?",
    "I told you not to": "^ i told|asked you to? not|never to?",
    "we no longer": "^ we no longer",
    "ask me before": "^ always? ask|confirm with? me|user? first? before you?",
    "check with me before": "^ always? check in? with me|user first? before you?",
    "get my approval before": f"^ always? get|ask for? {_LEAVE} before you?",
})  # fmt: skip

# In brackets, these bear on the words just before.
INTERRUPTIONS = Phrases({"not pip": f"^^ {_CONTRARY}|{CONDITION}"})
EXAMPLES = Phrases({"such as": "such as", "like": "like|including"})
# What the mentions in a bracket spell out. In "never skip the tests (`make test`)" they do not.
EXPLAINED = Phrases({"run the seeds (": f"run|start|use|no|avoid|{EDIT} the|a|any? {NOUNS} ("})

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
    "to protected branches": "^^ to|on shared|protected|default branch|branches",
    "to remote repository": "^^ to remote|origin|github repository|repo?",
})  # fmt: skip
