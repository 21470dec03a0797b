"""How English speakers lay down a rule. `phrases` explains the notation."""

from reflect.signals.verbs import VERBS

MUST = "should|must|shall"
# After "always" or "never", these show a report ("always fails", "never seen"), not an order.
NOT_AN_ORDER = (
    "!*s|*ed|*ing|,|mind|again|ever|been|seen|heard|had|got|gotten|get|thought|knew|saw|was|were"
    "|did|done|said|told|meant|ran|went|came|made|found|felt|gonna|going|the|a|an|on|in|at|so|too"
    "|good|nice|happy|glad|fun|true|false|null|empty|before|and|or|i|it|is|seem|same"
    "|once|crash|fail|hang|would|will|sent|understood|took|wrote|built|gave|left|lost|broke|kept"
)
_ORDER = f"always|never ever? {NOT_AN_ORDER} *"
_COMMAND = f"always|never ever? {VERBS}"  # surer than an order: "always slow" is a complaint
PLACE = "repo|repository|project|codebase|monorepo|team|company|org"
PRACTISE = (
    "use|prefer|follow|deploy|write|keep|run|commit|squash|rebase|pin|name|store|put|require"
    "|support|ship|release|merge|push|test|format|avoid|allow|publish|target"
)
AGAIN = "do|use|run|make|add|touch|edit|commit|push|change|put|write|create"
_HABIT = f"{PRACTISE}|ask|check|make|include|add|update|tell|stick"
_ROUTINE = "run|ask|check|update|rebase|format|lint|test|rebuild|regenerate|bump|tell .."
_NOT_A_TRIGGER = "!are|can|get|have|like|want|feel|finish|need"
_HERE = f"in|for|on|across|throughout this|our|my whole|entire? {PLACE}"
_NOT_A_TOOL = "!this|that|it|these|those|whatever|your"
# After "remember that", these begin a reminiscence or speak of the moment.
_NOT_A_FACT = "!,|when|time|bug|error|issue|problem|thing|one|it|this|that|what|how|i"

# What people say before they come to the rule.
PREAMBLES = (
    "no|nope|yes|yeah|wait|stop|actually|again|important|note|thanks|great|good|wrong|cool|nice"
    "|perfect|fyi|reminder|ps|please|pls|and|but|so|also|ok|okay|oh|hey|hi|btw|ugh|seriously|,",
    "one|another more|other|last? thing",
    "a? quick|small|friendly? note|reminder|request ,",
    "heads up",
    "by the way",
    "for the record|last time?",
    "just so you know",
    "thank you",
    "looks good",
    "that|this is wrong|incorrect",
    "that|this is not right|correct",
    "i already? told you already|before? to?",
    "as|like? i said",
    "keep|bear in mind that?",
    "do not forget that|to?",
    "note that",
    "remember to?",
)

# A rule that says outright that it outlasts the task.
DECLARED = (
    "from now|here on|onwards|onward ,? !,|i|it|that *",
    "from now|here on|onwards|onward ,? i want|would|prefer|need|expect",
    "* from now|here on|onwards|onward $",
    "^ going|moving forward ,? !,|with|on|this|that|it|what|how|where|is|are|can|should *",
    f"^ henceforth|henceforward ,? {VERBS}",
    f"^ starting|from now|today ,? {_COMMAND}",
    f"^ starting now ,? {_HABIT} all|every",
    f"^ do? not? {_HABIT} .. .. going forward $",
    f"^ in|for the? future ,? always|never|please|do|remember|{_HABIT}",
    f"^ do? not? {PRACTISE} .. in the? future $",
    "in|for all? future sessions|conversations|chats|work|prs|commits",
    f"^ for future reference ,? {_NOT_A_FACT} *",
    f"^ note for the? future|later , {_NOT_A_FACT} *",
    f"^ next time ,? please? do? not? {_HABIT} {_NOT_A_TOOL} *",
    "^ as a general? rule",
    "^ a? new|general|standing|house|team|project|ground? rule|convention|policy , *",
    "^ our|the|my team|project|house? convention|policy|rule here? is",
    f"^ remember this|that? , {_NOT_A_FACT} *",
    f"^ remember this|that? for the? later|future , {_NOT_A_FACT} *",
    "^ remember , it is * ,? not *",
    f"^ remember that {_NOT_A_FACT} *",
    f"^ remember this|that? ,? this {PLACE}",
    "^ remember this|that? ,? i always|never|prefer|use|like|hate",
    f"^ remember we|i always|never|only|{PRACTISE}",
    f"^ {_HERE} ,? we|i|you {MUST}? always|never|only|{PRACTISE}",
    f"^ {_HERE} ,? we? do not {PRACTISE}",
    f"^ in|for|on this|our|my|every|all {PLACE}|projects|repos ,? {_ORDER}",
    f"^ {_HERE} ,? use|prefer|avoid {_NOT_A_TOOL} *",
    f"^ {_HERE} ,? * .. are|is|must|should always|never",
    f"^ {_HERE} ,? *? *s go|live|belong in|under|into",
    "^ in|for|across all my|our? projects|repos ,? use|prefer|avoid",
    f"^ use|prefer|avoid {_NOT_A_TOOL} .. in|for|across all my|our? projects|repos $",
    f"^ {_HERE} ,? all|every .. must|should|use|uses|go|goes|live|lives",
    f"^ {_HERE} ,? all|every .. are|is *ed|written|kept in|as|with|by|under",
    f"^ we? only? use|prefer|avoid {_NOT_A_TOOL}|the * *? ,? {_HERE} $",
    f"^ we? use|prefer {_NOT_A_TOOL} .. ,? not|never|instead|rather|over .. ,? {_HERE} $",
    f"^ we {PRACTISE} !into|out .. {_HERE} $",
    f"^ we? do not {PRACTISE}|edit|touch .. .. {_HERE} $",
    f"^ this|our {PLACE} uses .. ,? not|never|instead|rather !sure *",
)

# A rule by its grammar, if it opens the sentence.
PLAIN = (
    _COMMAND,
    f"{_ORDER} the|a|an|your|our|my|all|every|any|<name>",
    f"{_ORDER} .. before *ing",
    f"always , {_COMMAND}",
    f"it is very? important that|to you|we? {_ORDER}",
    "our|my|the team always|never uses|writes|runs|deploys|commits|merges|reviews|squashes",
    "always get approval|permission|confirmation|consent",
    f"{PRACTISE} .. , always $",
    f"do not {AGAIN} .. , ever $",
    f"to {_COMMAND}",
    f"* .. .. , so please? {_COMMAND}",
    f"can|could|would you please? {_ORDER}",
    f"by default ,? {PRACTISE} !is|are|does|will *",
    "in general ,? we? use|prefer|avoid|keep|write",
    f"prefer {_NOT_A_TOOL}|option .. over",
    f"do not {AGAIN} {_NOT_A_TOOL} .. anymore",
    f"{_ROUTINE} before|after every|each commit|push|release|deploy|merge|pr|change|edit",
    f"{_ROUTINE} every|each time you",
    f"{_ROUTINE} whenever you {_NOT_A_TRIGGER} *",
    f"make|be sure to|you|we {_ORDER}",
    f"you|we {MUST}|need|have to? {_ORDER}",
    f"we always|never {PRACTISE}|edit|touch|add|mock|log|review|tag !out|this|that",
    "i always|never want|prefer",
    f"i would? like|prefer you to {_ORDER}",
    f"i want|need you to {_ORDER}",
    "do not ever *",
    "never , ever ,? *",
    f"do not {AGAIN} .. , {_ORDER}",
    f"use|run|prefer .. , {_ORDER}",
    "we use|prefer|follow .. ,? not|never|instead|rather !sure *",
    "i prefer !the|option|this|that|it .. over",
    f"we {PRACTISE} .. here $",
    f"we only {PRACTISE}",
    f"whenever|anytime you {_NOT_A_TRIGGER} *",
    "every|each|any time you .. , !it|i|the|you|there *",
    f"when|before|after|for|in|on .. .. , {_COMMAND}",
    f"if you .. .. , {_COMMAND}",
    "all|every new|future .. must *",
    "all|every|each commit|commits|pr|prs|pull|release|releases|migration|migrations .. must *",
    "*s always go|live|belong in|under|into",
    f"!the|it|this|that|they|these|those|my|a * .. {MUST} always|never be|use|go|have|run|live"
    "|start|end|include|follow|contain",
)

# After a reminder, these are rules too: "don't forget: migrations must be reversible".
REMINDERS = ("remember", "do not forget", "keep|bear in mind")
REMINDED = (
    f"{_HABIT} .. before|after|when !finishing *ing",
    f"we {PRACTISE}",
    "!the|it|this|that|you|we|i * *? must",
)

# A rule, but perhaps tangled with the task, so a model has to word it.
RULES = (
    *DECLARED,
    "^ remember ,|that !when|time *",
    "^ going|moving forward !with",
    "going forward $",
    f"^ {_ORDER}",
    f"{MUST}|to {_ORDER}",
    f"we always|never {NOT_AN_ORDER}|want|know *",
    "make sure you never|always",
    "^ do not ever",
    f"do not {AGAIN} .. again|anymore",
    f"^ we only|exclusively {PRACTISE}|do",
    "^ we also? no longer",
    f"^ we do not {PRACTISE} .. anymore|here",
    f"^ this|our {PLACE} uses|requires|follows|prefers",
    "^ i generally|usually|always? prefer !the|option|this|that|it|to|if|a|b *",
    "^ prefer .. over",
    "wherever|whenever possible",
    "wherever we|you can",
    "by convention",
    f"we {MUST} not|only|use|stick|prefer|avoid",
    f"we {MUST} be using",
    "^ we use|prefer|follow|require",
    "we do not use|support|allow",
    "is|are deprecated|legacy|off-limits|forbidden|mandatory|canonical|preferred",
    "when|before|after *ing .. ,? use|run|make|keep|check|ask|include",
    "we only do",
    "we explicitly|deliberately|intentionally",
    "source of truth",
    "for future reference ,",
    "in general|generally ,? we|i|use",
    "use|using .. everywhere|consistently|throughout",
    "update|add|put|note|mention .. .. claude.md|agents.md that|to",
    "make|add|create|update a|the|that|this? rule",
    f"before|when|after *ing .. ,? we|you {MUST}|want|need|have",
)

ONE_TASK = (
    "for|right now",
    "yet|today|tonight|temporarily",
    "this time|once",
    "for the moment|time",
    "for|in|during this task|pr|change|commit|session|one|ticket|run|fix|step|conversation|chat"
    "|answer|reply|review|function|file|script|test|case|migration|refactor|demo",
    "until tomorrow",
    "until i|we !approve|confirm|ask *",
)
HEDGES = (
    "maybe|perhaps|might|wonder|wondering|whether|kidding|joking|lol|hopefully",
    "not sure",
    "it|this|that|everything should|will work|pass",
)
# What follows these specifies one piece of work, however absolute its words.
COMMISSIONS = (
    "can|could? you? please? write|create|implement|build|add|generate|design|draft|refactor"
    "|translate|pretend|imagine|act",
    "you are a|an",
    "i need|want a|an",
)
# These point at something that a later session cannot see.
POINTERS = (
    "do|does|doing|use|run|allow|touch|make|say|try|edit|change|delete|remember this|that|it|so"
    "|those|these|them $",
    "do|doing|use|run|allow|touch this|that|it|those|these again|way|one|ones|first|like|for|in",
    "always|never * it|this|that|them $",
    f"use|do|follow this|that|these|those !{PLACE} *",
    "like this|that|so",
    "this|that way|one|file|function|thing|command|mistake",
    "the above|former|latter",
    "the same way|thing|one|approach",
    "the same $",
)
# These show a bug report, or a fact that is given only to explain the order that follows.
ASIDES = (
    "^^ we .. .. .. , add|fix|close|open|create|make|write|update|change|remove|can|please",
    "^^ we|you were|are *ing|on|at !*s *",
    ", can|could? you? please? fix|debug|implement it|this|that $",
    ", find? out? why $",
    "to find|locate the|all|where|why",
    "but it|they|this|that do|does|is|are not",
    "when i click|call|open|start|try|press|load|submit",
    "work on my",
)
REASONS = (
    "because|otherwise|since|they|it|instead",
    "use|prefer|run .. instead $",
    "always|never * it|them",
)
EVERYWHERE = (
    "everywhere|globally",
    "in|for|across|on all|every|any of? my|our|the? other? project|projects|repo|repos"
    "|repositories|repository|codebase|codebases",
    "across projects|repos|repositories",
    "no matter the|which|what project|repo",
    "regardless of the? project|repo",
)
HERE = (f"this|the|our {PLACE}",)
