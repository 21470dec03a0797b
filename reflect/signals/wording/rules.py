"""How people lay down a rule. `signals.phrases` explains the notation.

Most rules have two parts: a marker that says how long or where it holds ("from now on"), and a
statement ("use pnpm"). `signals.rules` says which markers go with which statements.
"""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.verbs import CHOOSE, MEDDLE, NOT_AN_ORDER, PRACTISE, ROUTINE, VERB

MUST = "should|must|shall"
PLACE = one_of("repo repository project codebase monorepo team company org")
_PLACES = "projects|repos|repositories|codebases"
_ALWAYS = "always|never ever?"
_LAW = one_of("""
    rule rules convention conventions policy guideline guidelines principle preference preferences
    standard standards
""")
_KIND_OF_LAW = one_of("""
    new general standing house team project repo ground golden hard firm strict important coding
    code style naming personal simple permanent
""")
_MILESTONE = one_of("""
    commit push release deploy deployment merge pr pull change edit migration task feature fix
""")
# What every project has, and so has conventions for. "Buttons must be blue" is only a task.
_ARTEFACTS = one_of("""
    branches changes classes comments commits components dependencies docs docstrings endpoints
    files functions identifiers imports keys logs messages methods migrations modules names prs
    queries releases scripts secrets tests timestamps titles variables code sql
""")
_ARTEFACT = one_of(f"""
    {_ARTEFACTS} branch change class commit component dependency endpoint feature fix function
    method migration module pr pull release script test
""")
_CUSTOM = f"{PRACTISE}|edit|log|mock|review|tag|touch"
_HABIT = one_of("add commit hardcode include leave log mock put swallow use write")
_PARTICULAR = one_of("the this that these those any all my your his its here there yet it other")
_NOT_AT_FAULT = "!*ed|*ing|not|wrong|off|broken"
_BANNED = "forbidden|banned|prohibited|off-limits"
_STORED = "*ed|written|kept|built|done|run|made|put"
_FAULTY = one_of("""
    broken cancelled dropped duplicated failed ignored redirected rejected skipped truncated
""")
# After "remember that", these begin a reminiscence.
_INCIDENT = one_of("time bug error issue problem thing one")
# After "whenever you", these ask for a favour or a report, once.
_AT_LEISURE = "are|can|get|have|like|want|feel|finish|need"

# Markers

# Whatever follows these is meant to be kept, be it an order or a fact.
DECLARATIONS = Phrases({
    "from now on": "from now|here|today on|onwards|onward|forward out?",
    "from this point on": "from this point|day|moment on|onwards|onward|forward",
    "going forward": "^ going|moving forward !with|on",
    "keep it small going forward": "going|moving forward $",
    "henceforth": "^ henceforth|henceforward",
    "for future reference": "^ for future reference",
    "note for later:": "^ note for|to the? future|later|self|yourself ,",
    "remember:": "^ remember|memorize|memorise this|that? ,",
    "remember this for later:": "^ remember|save|note this|that? for the? later|future ,",
    "remember that": f"^ remember|memorize|memorise that !{_INCIDENT}",
    "one thing to remember:": "^ one|a|another? thing|something to remember ,|is that?",
    "save this to memory": "^ save|add|commit|store|put this|that? to|in your? memory that?",
    "make a note that": "^ make|take a? note that|,",
    "as a rule": f"^ as a {_KIND_OF_LAW}? rule|principle|convention|policy of? thumb?",
    "by convention": "^ by convention",
    "new rule:": f"^ a|one? {_KIND_OF_LAW}? {_LAW} of? thumb? ,",
    "a rule for this repo:": f"^ a|one? {_KIND_OF_LAW}? {_LAW} for|in this|our|the {PLACE} ,",
    "here is a rule:": f"^ here|this is a|my|our|another {_KIND_OF_LAW}? {_LAW} ,",
    "we have a policy of": f"^ i|we have a|one {_KIND_OF_LAW}? {_LAW} here? ,|of|that|to",
    "some rules to follow:": f"^ some|two|three|a few? {_KIND_OF_LAW}? {_LAW} to? follow? ,",
    "standing order:": "^ standing|permanent order|orders|instruction|instructions ,",
    "the rule is simple:": f"^ the|my|our {_LAW} here? is simple|this|clear ,",
    "our convention is": f"^ our|my {_KIND_OF_LAW}? {_LAW} here? is|are {_NOT_AT_FAULT} that?",
    "our default is to": "^ our|my default is to",
    "the team's rule is that": f"^ the .. {_LAW} .. is that|to|, !*ing",
    "the convention is": f"^ the {_KIND_OF_LAW}? convention|standard here? is {_NOT_AT_FAULT}",
    "house style is": f"^ our|the? house|team|code|coding style is|, {_NOT_AT_FAULT}",
    "it is our policy to": f"^ it is a|our|my? {_KIND_OF_LAW}? {_LAW} here? to|that",
    "make it a habit to": "^ lets? make it a habit|rule|point|policy|convention to|that|of",
    "get into the habit of": "^ get in|into the habit of",
    "under no circumstances": "under no|any circumstance|circumstances",
    "at no point should": "^ at no point|time should|must|may",
})  # fmt: skip

# These open a wish or a plan as often as a rule: "in the future we might use GraphQL".
FUTURES = Phrases({
    "in future": "^ in|for the? future",
    "ask first in the future": "in the? future $",
    "in all future sessions": "in|for all? future sessions|conversations|chats|work|prs|commits",
    "next time": "^ for|the? next time !you|it|i|we|the",
    "add a rule: lint": f"^ add|make a {_KIND_OF_LAW}? rule , !block|allow|deny|drop|redirect",
    "every time,": "^^ always|every|each time? ,",
    "starting today": "^ starting|from now|today",
})  # fmt: skip

PROJECT_WIDE = Phrases({
    "in this repo": f"in|for|on|across|throughout|within this|our|my whole|entire? {PLACE}",
    "throughout the codebase": f"across|throughout the whole|entire? {PLACE}",
    "in all my projects": f"in|for|on|across all|any of? my|our? {_PLACES}",
    "in every project": f"in|for|on every|any {PLACE}",
    "around here": "^ around? here !is|are",
})  # fmt: skip

EMPHASES = Phrases({
    "no force pushes, ever": ", always|ever $",
    "don't do so ever again": "ever again $",
    "keep it green at all times": "at all times|costs $",
    "tests first, no exceptions": ", no|without exception|exceptions $",
})  # fmt: skip

GENERALITIES = Phrases({
    "by default": "^ by default",
    "in general": "^ in general",
    "generally": "^ generally",
    "use it everywhere": "everywhere|consistently $",
    "use it wherever possible": "wherever|whenever possible $",
    "use it for all columns": "for|in|on all|every|any !of|the|these|those|this|that|items *",
})  # fmt: skip

# An order follows these.
OCCASIONS = Phrases({
    "whenever you add a route,": f"^^ whenever|anytime you|we !{_AT_LEISURE} * .. .. ,",
    "whenever a test fails,": f"^^ whenever|anytime a|the .. {_ARTEFACT}|schema|build|ci .. ,",
    "each time you commit,": "^^ every|each|any|next time you|we .. .. ,",
    "each time the schema changes,": f"^^ every|each|any time a|the .. {_ARTEFACT}|schema .. ,",
    "before every release,": f"^^ before|after|for|with|on every|each|any *? {_MILESTONE} .. ,?",
})  # fmt: skip

# These follow an order.
RECURRENCES = Phrases({
    "lint before every commit": f"before|after every|each|any *? {_MILESTONE}",
    "lint each time you save": "every|each|any time you",
    "lint whenever you save": f"whenever|anytime you !{_AT_LEISURE}",
    "lint every file you touch": "every|each|any * you touch|change|edit|modify|add|write",
})  # fmt: skip

REMINDERS = Phrases({
    "remember to": "^ remember to?",
    "don't forget that": "^ do not forget that|to?",
    "keep in mind": "^ keep|bear in mind that?",
})  # fmt: skip

# Statements

ANYTHING = Phrases({"staging is shared": "* *"})

CHOICES = Phrases({
    "use tabs": f"we? only? {CHOOSE} !is|are|does|will *",
    "don't use tabs": f"we? do not {CHOOSE} *",
    "keep functions short": "keep *s *",
    "write scripts in Python": "write !a|an|the|it|this|that *? *s in|with|as",
})  # fmt: skip

# How things are done, as opposed to something to do.
NORMS = CHOICES | Phrases({
    "always lint": f"we|i|you? {MUST}? always|never|only ever? {NOT_AN_ORDER} *",
    "we squash": f"we|i {PRACTISE} !into|out",
    "you must rebase": f"you|we {MUST} not? {PRACTISE}",
    "don't edit the lock file": f"we? do not {PRACTISE}|{MEDDLE} !anything *",
    "we're using uv": "we are using !the|this|that|too|a|an *",
    "run tests with make": f"{PRACTISE} !a|an|all|the * *? with|via|using|through",
    "dates are always in UTC": f"* .. is|are|{MUST} always|never !*ing|wrong|{_FAULTY}",
    "dates must be in UTC": "!it|this|that|you|we|i|there * .. must",
    "dependencies need to be pinned": f"*? {_ARTEFACTS} need|have to be|follow|use",
    "all dates use UTC": "all|every !the * .. should|use|uses|go|goes|live|lives|needs",
    "tests need Docker": f"*? {_ARTEFACTS} need|require|use !to|a|an|some|more|*ing *",
    "dates are stored in UTC": f"* .. are|is !{_FAULTY} {_STORED} in|as|with|by|under|via",
    "errors are returned, not thrown": f"* .. are {_STORED} , not|never",
    "tests go in spec": "*? *s go|live|belong in|under|into|next",
    "types are mandatory": f"* .. is|are mandatory|required|preferred|{_BANNED}",
    "no default exports": "no more? !errors|issues|problems|bugs|tests|changes|such|idea *? *s",
})  # fmt: skip

ORDERS = Phrases({
    "ask first": f"i? want|need|expect? you? to? {VERB} *",
    "could you ask first": f"can|could|would you please? {VERB} *",
    "stop guessing": "stop *ing",
    "no force pushes": "no more? !idea|problem|way|thanks|not *",
})  # fmt: skip

DIRECTIVES = ORDERS | NORMS

ROUTINES = Phrases({"run the linter": f"i? want|need|expect? you? to? {ROUTINE}"})

# After a reminder. "Remember to push" is about the task in hand.
HABITS = Phrases({
    "migrate after pulling": f"{VERB} .. before|after|when !finishing *ing",
    "use staging for dry runs": f"{CHOOSE} .. for|in *? *s $",
    "we deploy on Tuesdays": f"we|i always|never|only|{PRACTISE}",
    "this repo targets Java 8": f"this|our {PLACE} uses|targets|requires|follows|supports",
    "migrations must be reversible": "!the|it|this|that|you|we|i * *? must",
})  # fmt: skip

# Rules that need no marker, if they open the sentence

ABSOLUTES = Phrases({
    "never guess": f"lets|to? {_ALWAYS} again? {VERB}",
    "always vacuum the table": f"{_ALWAYS} {NOT_AN_ORDER} * the|a|an|your|our|my|all|every|any|new",
    "always pnpm `install`": f"{_ALWAYS} {NOT_AN_ORDER} *? <name>",
    "always vacuum before dumping": f"{_ALWAYS} {NOT_AN_ORDER} * .. before *ing",
    "always, always lint": f"always|never , always|never|ever ,? {NOT_AN_ORDER} *",
    "always, without fail, lint": f"always|never , without|no * , {VERB}",
    "always get approval": "always get approval|permission|confirmation|consent",
    "don't ever guess": "i? do not ever *",
    "you shouldn't ever guess": f"you|we {MUST} not ever *",
    "I don't want you to ever guess": "i do not want you to ever *",
    "only ever use staging": f"only ever {VERB}",
    "don't use sed anymore": f"we? do not {MEDDLE}|{PRACTISE} * .. anymore",
    "don't use var, always use let": f"do not {MEDDLE} .. , {_ALWAYS} {NOT_AN_ORDER} *",
    "use let, never var": f"use|run|prefer .. , {_ALWAYS} {NOT_AN_ORDER} *",
    "CI is slow, so always cache": f"* .. .. , so please? {_ALWAYS} {VERB}",
    "I hate tabs, never add them": f"i do? not? like|hate|dislike .. , {_ALWAYS} {VERB}",
    "in tests, never sleep": f"when|before|after|for|in|on .. .. ,? {_ALWAYS} {VERB}",
    "if you add one, always test it": f"if you .. .. , {_ALWAYS} {VERB}",
    "if a test is flaky, never retry": f"if a|any .. {_ARTEFACT} .. , {_ALWAYS} just? {VERB}",
    "could you always lint": f"can|could|would you please? {_ALWAYS} {NOT_AN_ORDER} *",
    "make sure you never guess": f"make|be sure that? to|you|we {_ALWAYS} {NOT_AN_ORDER} *",
    "ensure you never guess": f"ensure that? you {_ALWAYS} {NOT_AN_ORDER} *",
    "try to always lint": f"try to {_ALWAYS} {VERB}",
    "it is vital that you always lint": f"it is very? * that|to you|we? {_ALWAYS} {VERB}",
    "you need to always lint": f"you|we {MUST}|need|have|are to? {_ALWAYS} {NOT_AN_ORDER} *",
    "you always have to lint": f"you|we always need|have|must to? {VERB}",
    "you must not guess": f"you must|may not|never {VERB}",
    "you aren't allowed to guess": f"you|we are not allowed|permitted to {VERB}",
    "I'd like you to always lint": f"i would? like|prefer|want|need|expect you to {_ALWAYS} *",
    "I'd rather you never guessed": f"i would? prefer|rather that|if? you {_ALWAYS} *",
    "I always want types": "i always|never want|prefer !to",
    "I never want to see emoji": "i never want to see !this|that|it *",
    "I always use zsh": "i always|never use !the|this|that|it *",
    "I prefer tabs to spaces": "i? much|generally? prefer !the|option|to * .. over|to|rather",
    "we never mock the database": f"we {_ALWAYS} {_CUSTOM} !out|into",
    "we never expose ids": f"we {_ALWAYS} !see|hit|have|reach {VERB} !the|a|an|this|that|it|up *",
    "our tests always use Postgres": "our * *? always|never use|uses|returns|follows|follow *",
    "we only use staging": f"we only {PRACTISE}",
    "we deploy only from tags": f"we {PRACTISE} only",
    "we agreed to never guess": f"we have? agreed|decided to {_ALWAYS} {VERB}",
    "our team never guesses": "our|my|the team always|never !gets|has|is|was|sees|forgets *s",
    "we use uv, not pip": f"we {CHOOSE} .. ,? not|never|instead|rather|over !sure *",
    "we use tabs here": f"we do? not? {PRACTISE}|do !it|this|that|them * .. here $",
    "we no longer use pip": f"we no longer {PRACTISE}",
    "we standardised on uv": "we have? standardised|standardized on",
    "this repo uses uv, not pip": f"this|our {PLACE} uses .. ,? not|never|instead|rather !sure *",
    "every PR needs a test": f"all|every|each !the .. {_ARTEFACT} *? must|should|needs|requires *",
    "all SQL has to be bound": f"all|every|each .. {_ARTEFACT} has|have|need to *",
    "all new pages must be typed": "all|every|any new|future .. must *",
    "all responses must have an id": "all !the|of|these|those|my *? *s must *",
    "branch names must be short": f"!the|these|those|my|your *? {_ARTEFACTS} must not? *",
    "commit messages should be short": f"commit|branch|pr|file|variable *s should not? {VERB}",
    "a key must never be logged": f"!the|my * .. {MUST} always|never be|use|go|have|run|live",
    "ids must always start with a letter": f"*? *s {MUST} always|never {VERB}|contain",
    "the linter must always pass": f"the tests|linter|build|ci|suite {MUST} always pass|be|run",
    "config always comes from the shell": "!the|it|this * *? always goes|comes through|from|in",
    "tests always live in spec": "*? *s always go|live|belong in|under|into|through|next",
    "money is always kept in cents": (
        f"!the|it|this|that|my * *? is|are always !{_FAULTY} {_STORED} in|as|via|through"
    ),
    "flags are never removed without a ticket": f"*? *s are never {_STORED} without|directly",
    "vendor is off limits": "* .. is|are strictly? off limits",
    "force pushing is forbidden": f"!access|it|this|that * .. is|are strictly? {_BANNED} !when",
    "SQL is not allowed in views": "!it|this|that * *? is|are not|never allowed in|on|here",
})  # fmt: skip

# With nothing else in the message, these are rules though they do not say that they last.
PLAIN_RULES = Phrases({
    "don't add comments": f"do not {_HABIT} !{_PARTICULAR} *? *s !{_PARTICULAR}|to|in",
    "don't make things up": "do not make things|stuff up",
    "don't assume it works": "do not assume|guess|invent|apologize|apologise !i|any|the|this|that",
    "stop adding comments": f"stop|avoid !{_PARTICULAR} *ing !{_PARTICULAR} *? *s $",
    "use tabs, not spaces": f"use|prefer !{_PARTICULAR} *? *s ,? not|instead|rather|over",
    "error messages should be helpful, not cryptic": (
        f"!{_PARTICULAR} *? {_ARTEFACTS} in|under? *? should not? be .. ,? not|never *"
    ),
})  # fmt: skip
# A sentence that rules out a command or a file has one of these. Few others are worth the search.
BANNING = Phrases({
    "don't guess": "^ you|we|i? do|must|should|are not",
    "stop guessing": "^ never|stop|quit|avoid|refrain|no !,",
    "this, not that": "!do|does|did|is|are|was|were|can|will|would|could|should|have|has * ,? not",
    "this over that": "instead|rather|over|prefer|banned|forbidden|prohibited|deprecated|never",
    "leave it alone": "alone|limits|off-limits|read-only|readonly|untouched|allowed|longer",
    "stay out": "stay|keep|hands out|away|off",
    "ask before pushing": "ask|check|confirm|get .. before",
    "only push when asked": "only|exclusively|approval|permission|vs|no-go|switched|moved|migrated",
    "can you stop it": "you please? stop|not",
    "leave it to me": "leave .. to me",
})  # fmt: skip

# What a short note opens with, if it is a rule and not an account.
INSTRUCTIONS = ABSOLUTES | CHOICES | Phrases({
    "don't guess": f"do not {VERB}",
    "stop guessing": "stop *ing",
    "run the linter": f"{ROUTINE} !is|are|of|*s *",
})  # fmt: skip

# Before a task, these only explain it. With nothing else in the message, they are its point.
FACTS = Phrases({
    "we use uv": f"we {CHOOSE} !too|up * .. $",
    "we keep all secrets in Vault": f"we {PRACTISE} all|two? *? {_ARTEFACTS}|reviews .. $",
    "we don't use Redux": f"we do not {PRACTISE}|mock * .. $",
    "we decided to use Zod": f"we have? decided|agreed to {CHOOSE} * .. $",
    "this repo uses uv": f"this|our {PLACE} uses|follows|requires !too|more|a|some|lots * .. $",
    "default to async handlers": "default to !the|a|an *? *s $",
})  # fmt: skip

# Probably a rule, but perhaps tangled with the task. It raises a signal, and a model words it.

HINTS = Phrases({
    "remember that it is shared": "^ remember ,|that !when|time *",
    "going forward we pair": "^ going|moving forward !with",
    "we pair going forward": "going forward $",
    "always vacuum": f"^ {_ALWAYS} {NOT_AN_ORDER} *",
    "it should never block": f"{MUST}|to {_ALWAYS} {NOT_AN_ORDER} *",
    "we always pair": f"we always|never {NOT_AN_ORDER}|want|know *",
    "make sure you never guess": "make sure you never|always",
    "don't ever": "^ do not ever",
    "don't do that again": f"do not {MEDDLE} .. again|anymore",
    "we only use staging": f"^ we only|exclusively {PRACTISE}|do",
    "we no longer publish": "^ we also? no longer",
    "we don't use it here": f"^ we do not {PRACTISE} .. anymore|here",
    "this repo uses uv": f"^ this|our {PLACE} uses|requires|follows|prefers",
    "I prefer tabs": "^ i generally|usually|always? prefer !the|option|this|that|it|to|if|a|b *",
    "prefer tabs over spaces": "^ prefer .. over",
    "wherever possible": "wherever|whenever possible",
    "wherever we can": "wherever we|you can",
    "by convention": "by convention",
    "we should avoid it": f"we {MUST} not|only|stick|prefer|avoid",
    "we should use fakes": f"we {MUST} use !the|a|an|this|that|it",
    "we should be using it": f"we {MUST} be using",
    "we use uv": "^ we use|prefer|follow|require",
    "we don't support it": "we do not use|support|allow",
    "it is deprecated": "is|are deprecated|legacy|off-limits|forbidden|mandatory|canonical",
    "it is preferred": "is|are preferred",
    "when testing, use fakes": "when|before|after !trying *ing .. ,? use|run|make|keep|check|ask",
    "before merging we need a review": f"before|when|after *ing .. ,? we|you {MUST}|want|need|have",
    "we only do patches": "we only do",
    "we deliberately skip it": "we explicitly|deliberately|intentionally",
    "the source of truth": "source of truth",
    "in general we pair": "in general|generally ,? we|i|use",
    "use it everywhere": "use|using .. everywhere|consistently|throughout",
    "note in AGENTS.md that": "update|add|put|note|mention .. .. claude.md|agents.md that|to",
    "make a rule": "make|add|create|update a|the|that|this? rule",
})  # fmt: skip
