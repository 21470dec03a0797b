"""How English speakers put someone right. `phrases` explains the notation."""

from reflect.signals.rule_wording import AGAIN, MUST, NOT_AN_ORDER, PRACTISE

_ADVERB = "really|also|just|actually|still|probably|definitely|only|explicitly|already?"
# After "we should", these propose the next piece of work.
_NOT_A_POLICY = (
    "!add|make|create|also|check|look|fix|update|continue|do|try|get|start|test|investigate|see"
    "|consider|think|probably|maybe|now|implement|build|show|discuss|go|have|be|a|an|to|the"
)
_OUGHT = f"!we|i|it|which * {MUST} !i|we|you|work|now|also *"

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
    f"^ do not {AGAIN}",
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
    f"^ it {MUST} be|not|never|always|only|use",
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
    "^ whenever * !are|can|get|have|like|want|feel *",
    "when|before|after you .. ,? use|run|make|keep|check|ask|include",
    f"we {MUST} not|be|have",
    f"we {MUST}|want {_NOT_A_POLICY} *",
    f"we want to {_NOT_A_POLICY} *",
    f"^ we {PRACTISE}|decided|agreed|chose|only",
    "we want .. .. not",
    f"always|never {NOT_AN_ORDER}|visible *",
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
    "^ next time !i|it",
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
