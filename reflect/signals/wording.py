"""How English speakers lay down a rule or put someone right. `phrases` explains the notation."""

_MUST = "should|must|shall"
_ADVERB = "really|also|just|actually|still|probably|definitely|only|explicitly|already?"
# After "always" or "never", these show a report ("always fails", "never seen"), not an order.
_NOT_AN_ORDER = (
    "!*s|*ed|*ing|,|mind|again|ever|been|seen|heard|had|got|gotten|get|thought|knew|saw|was|were"
    "|did|done|said|told|meant|ran|went|came|made|found|felt|gonna|going|the|a|an|on|in|at|so|too"
    "|good|nice|happy|glad|fun|true|false|null|empty|before|and|or|i|it|is|seem|same"
    "|once|crash|fail|hang"
)
_ORDER = f"always|never ever? {_NOT_AN_ORDER} *"
_PLACE = "repo|repository|project|codebase|monorepo|team|company|org"
_PRACTISE = (
    "use|prefer|follow|deploy|write|keep|run|commit|squash|rebase|pin|name|store|put|require"
    "|support|ship|release|merge|push|test|format|avoid|allow|publish|target"
)
# After "we should", these propose the next piece of work.
_NOT_A_POLICY = (
    "!add|make|create|also|check|look|fix|update|continue|do|try|get|start|test|investigate|see"
    "|consider|think|probably|maybe|now|implement|build|show|discuss|go|have|be|a|an|to|the"
)
_OUGHT = f"!we|i|it|which * {_MUST} !i|we|you|work|now|also *"
_AGAIN = "do|use|run|make|add|touch|edit|commit|push|change|put|write|create"

# A rule that says outright that it outlasts the task.
DECLARED = (
    "from now|here on|onwards|onward ,? !,|i *",
    "from now|here on|onwards|onward ,? i want|would|prefer|need|expect",
    "* from now|here on|onwards|onward $",
    "^ going|moving forward !with",
    "going forward $",
    "^ in|for the? future ,? always|never|please|use|do|make|run|remember|keep|ask|check|prefer",
    "in|for all? future sessions|conversations|chats|work|prs|commits",
    "^ as a general? rule",
    "^ a? new|general|standing|house|team|project|ground? rule|convention|policy , *",
    "^ our|the|my team|project|house? convention|policy|rule here? is",
    "^ remember|remeber ,|that !when|time *",
    "^ remember this|that , *",
    f"^ in|for|on this|our|my {_PLACE} ,? we|i|you {_MUST}? always|never|only|{_PRACTISE}",
    f"^ in|for|on this|our|my {_PLACE} ,? we do not {_PRACTISE}",
    f"^ in|for|on this|our|my|every|all {_PLACE}|projects|repos ,? {_ORDER}",
    f"^ in|for|on this|our|my {_PLACE} ,? use|prefer",
    f"^ in this|our|my {_PLACE} ,? * .. are|is|must|should always|never",
)

# A rule by its grammar, if it opens the sentence.
PLAIN = (
    _ORDER,
    f"remember to {_ORDER}",
    f"make|be sure to|you|we {_ORDER}",
    f"you|we {_MUST}|need|have to? {_ORDER}",
    f"we always|never {_PRACTISE} !out",
    "i always|never want",
    f"i want|need you to {_ORDER}",
    "do not ever *",
    f"do not {_AGAIN} .. , {_ORDER}",
    f"use|run|prefer .. , {_ORDER}",
    "we use|prefer|follow .. ,? not|never !sure *",
    "i prefer !the|option|this|that|it .. over",
    f"we {_PRACTISE} .. here $",
    f"we only {_PRACTISE}",
    "whenever|anytime you !are|can|get|have|like|want|feel *",
    "every|each|any time you .. , !it|i|the|you|there *",
    f"when|before|after|for|in|on .. .. , {_ORDER}",
    f"if you .. .. , {_ORDER}",
    f"!the|it|this|that|they|these|those|my|a * .. {_MUST} always|never be|use|go|have|run|live",
)

# A rule, but perhaps tangled with the task, so a model has to word it.
RULES = (
    *DECLARED,
    f"^ {_ORDER}",
    f"{_MUST}|to {_ORDER}",
    f"we always|never {_NOT_AN_ORDER}|want|know *",
    "make sure you never|always",
    "^ do not ever",
    f"do not {_AGAIN} .. again|anymore",
    f"^ we only|exclusively {_PRACTISE}|do",
    "^ we also? no longer",
    f"^ we do not {_PRACTISE} .. anymore|here",
    f"^ this|our {_PLACE} uses|requires|follows|prefers",
    "^ i generally|usually|always? prefer !the|option|this|that|it|to|if|a|b *",
    "^ prefer .. over",
    "wherever|whenever possible",
    "wherever we|you can",
    "by convention",
    f"we {_MUST} not|only|use|stick|prefer|avoid",
    f"we {_MUST} be using",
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
    f"before|when|after *ing .. ,? we|you {_MUST}|want|need|have",
)

# Objections that open a message.
OBJECTIONS = (
    "no|nope|nah|noo|nooo !problem|worries|rush|need|idea|luck|change|changes|code|thanks|more"
    "|errors|error|difference|output|tests|matter|longer|one",
    "wrong|incorrect|correction|stop|undo|ugh|wtf $",
    "wait|actually|hold|hang ,|no|on|i|we|you|do|lets|use|that|it|why|did",
    "not that|this|there|quite|exactly|really|like|what|the",
    "do not !worry|forget|know|think|see|understand|hesitate *",
    "hm|hmm|hmmm|um|uh|ah|sorry|well|ugh ,? no|wait|not|actually|that|you",
)

# These may be put as questions.
REPROACHES = (
    f"why are|did|do|would|have|were not? you {_ADVERB} !think|say|recommend|suggest *",
    "why are|do|did we not|still",
    "why are we *ing",
    "why not just? *ing|use",
    "^ i|we just|already|explicitly|specifically|clearly|only? said|meant|told|asked",
    "what i said|meant|asked|wanted",
    "i did not ask|say|tell|mean|want",
    "i never asked|said|told",
    "i thought we|you|i",
    "how many times",
    "what are you doing",
    "do not we already",
    "is not that|this|it .. wrong|redundant|unnecessary|overkill",
    "who told|asked you",
    "you .. supposed to",
    "should not you",
    "did not i|we .. say|tell|ask|agree|decide",
)

CORRECTIONS = (
    # What the agent did is named, and found wanting.
    f"you have? {_ADVERB} forgot|forgotten|missed|broke|broken|ignored|skipped|misunderstood"
    "|misread|left|lost|overwrote|deleted|removed|messed|dropped|reverted|introduced|keep",
    f"you {_ADVERB} did|have|are|do|should|must|were not !mind|sure",
    "you should|could have",
    "you are|were still|just? *ing|wrong",
    "you seem|appear to",
    "you have? just *ed|made|put|wrote|ran",
    "that|this|it is|was|looks|seems still|just|all|completely? wrong|incorrect|backwards|overkill",
    "that|this|it is|was not right|correct|true|what|how|where|it|needed|necessary|ok|okay|good"
    "|enough|acceptable|allowed",
    "^ that|this is not the|a|our|my",
    "^ you have? *ed|made|put|wrote|ran|did",
    "does|did not make any? sense",
    "makes no sense",
    "is|are not really? needed|necessary|required|allowed|correct|right|accurate",
    "is|are|was|were wrong|incorrect|misleading|inaccurate|outdated",
    "overcomplicating|overcomplicated|overthinking|hallucinating|hallucinated",
    "^ we already have|do|use",
    "the wrong *",
    "is|are also? redundant|unnecessary|overkill|overengineered|over-engineered",
    "too much|verbose|complex|complicated|long|broad|generic|wordy|hacky",
    "^ correction ,",
    "be more careful",
    "on purpose",
    "was|is|are intentional|deliberate",
    "i am talking|referring about|to",
    "^ i mean|meant",
    # Dislike.
    f"i|we {_ADVERB} do not {_ADVERB} like|want|need|use",
    "i would rather|prefer",
    "i hate|dislike",
    "i am not a fan",
    "i do not think we|you|that|this|it should|need|is|needs|makes|want",
    "^ lets not",
    "^ we do not !know|have|see|get|care *",
    "does not need|belong",
    "but i|we want|wanted|need|needed|asked",
    "i|we only|just want|wanted|need",
    "not something|what i|we want",
    "^ there? is? no need to|for",
    "you do not need|have to",
    # Another way.
    "^ stop|quit|avoid *ing",
    f"^ do not {_AGAIN}",
    "^ revert|undo|rollback that|this|it|those|these|the|your",
    "put|change|move|switch|roll|add|bring it|that|this|them back",
    "^ use .. instead|rather",
    "use|using|be|want|run|keep|is|add .. , not !sure|yet *",
    "use|want|add .. <name> not <name>",
    "^ just use|keep|run|call|delete|remove|leave",
    "^ keep|leave it|that|them|this !going|up|simple|short|brief *",
    "you can actually|just|simply",
    "stick to|with",
)

# How things ought to be, with no word on how long for.
EXPECTATIONS = (
    f"^^ {_OUGHT}",
    f"!which|what|whether|how|where * {_OUGHT}",
    f"^ it {_MUST} be|not|never|always|only|use",
    "need|needs|has|have to be|stay|match|follow|use",
    "^ use !it|this|that|the|your *",
    "^^ please? do not !worry|forget|know|think|see|understand|hesitate|necessarily|assume * !,",
    "make sure .. always|never|every|only|consistent|consistently",
    "i want|like .. to not|always|never|stay|be",
    "i like to|my|having",
    "^ we are not|using|moving|on",
    "^ we can not",
    "no longer",
    "live|lives|go|goes|belong|belongs in|under|into !the|a|this|that *",
    "every|each time you|we",
    "^ whenever",
    "when|before|after you .. ,? use|run|make|keep|check|ask|include",
    f"we {_MUST} not|be|have",
    f"we {_MUST}|want {_NOT_A_POLICY} *",
    f"we want to {_NOT_A_POLICY} *",
    f"^ we {_PRACTISE}|decided|agreed|chose|only",
    "we want .. .. not",
    "always|never !mind|*ing|*ed|empty|null|seen|heard|been|get|the|*s *",
    "instead",
    "rather than",
    "supposed|meant to",
    "^ it|this|that|those|these is|are not !working|showing|loading|running|clear|there *",
    "i|we prefer",
    "our|existing|same|naming|project convention|conventions|standard|pattern|patterns|style",
    "as a|the default",
    "^ only use|run|do|commit|push|when|if",
    "^ lets keep|stay|stick",
    "^ remove|delete|drop this|that|these|those",
    "^ keep in mind",
    "^ remember to",
    "^ next time",
)

# After a failure or a loop, even a bare suggestion puts the agent right.
REDIRECTIONS = (
    "^ use|try !again|it|now|that|once *",
    "^ switch|change to",
    "instead",
    "you need|have to",
    "^ run|do .. first|with|from|inside",
    "^ it|that needs|requires",
)

ONE_TASK = (
    "for|right now",
    "yet|today|tonight|temporarily",
    "this time|once",
    "for the moment|time",
    "for|in|during this task|pr|change|commit|session|one|ticket|run|fix|step|conversation|chat"
    "|answer|reply|review|function|file|script|test|case|migration|refactor|demo",
    "until i|we|tomorrow",
)
HEDGES = ("maybe|perhaps|might|wonder|wondering|whether|kidding|joking|lol", "not sure")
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
    f"use|do|follow this|that|these|those !{_PLACE} *",
    "like this|that|so",
    "this|that way|one|file|function|thing|command|mistake",
    "the above|same|former|latter",
)
# A fact about the project, given only to explain the order that follows.
ASIDES = ("^^ we .. .. .. , add|fix|close|open|create|make|write|update|change|remove|can|please",)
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
HERE = (f"this|the|our {_PLACE}",)

# Answers to a request for permission, in the order in which they are tried.
_IT = "allow|approve|run|do|permit"
DECISIONS = {
    "deny-always": (
        f"^ never ever? {_IT}|again",
        f"^ no|nope|deny ,? never {_NOT_AN_ORDER}",
        "^ no|nope|deny ,? never $",
        "^ never $",
        "^ always deny|refuse|reject|block",
        "^ deny|refuse|reject|block .. always|forever|permanently",
        f"^ do not ever {_IT}",
        f"^ do not {_IT} .. again",
    ),
    "allow-always": (
        "^ always allow|approve|permit|ok|okay|fine",
        "^ allow|approve .. always",
        "^ yes|yeah|yep|sure|ok ,? always $",
        f"you can|may always {_IT}",
        "is always ok|okay|fine|allowed",
        "do not ask me? .. again",
        "never ask me? .. again",
        "no need to ask",
        "^ stop asking",
    ),
    "allow-scoped": (
        "^ yes|yeah|yep|sure|ok|allow|approve .. ,? but? only for|in|on|when|under|inside|if",
        "^ only allow|approve",
        "^ only for|in|under|inside",
        f"^ allow|approve .. for|in this|the {_PLACE}|folder|directory",
    ),
    "allow-once": ("^ yes|yeah|yep|y|sure|ok|okay|allow|approve|approved|proceed", "^ go ahead"),
    "deny-once": ("^ no|nope|n|deny|denied|cancel|refuse|reject", "^ not now|this"),
}
