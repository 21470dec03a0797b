"""The words around a rule: what leads up to it, what belongs to it, and what casts doubt on it."""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.rules import PLACE
from reflect.signals.wording.verbs import VERB

_INTERJECTION = one_of("""
    actually again also and btw but cool critical fyi good great hey hi important just nice nope
    note oh ok okay perfect please pls ps reminder seriously so thanks ugh wait wrong yeah yes ,
""")
_PIECE_OF_WORK = one_of("""
    answer attempt benchmark case change chat commit conversation demo experiment feature file fix
    function migration one pr prototype refactor reply review round run script session spike step
    task test ticket
""")
_WIDGET = one_of("""
    badge banner button card cart dashboard dialog dropdown field fields footer form icon menu modal
    navbar page popup screen sidebar spinner toast tooltip
""")
_THAT = "this|that|it|those|these|them"
_ACT = one_of("""
    allow change delete discuss do does doing edit make remember run say touch try use
""")
_COMMISSION = one_of("""
    act add analyse analyze audit build create design draft explore generate imagine implement
    inspect investigate pretend refactor research review summarise summarize translate write
""")
_MANNER = one_of("always ask avoid be do follow keep never prefer remember stick stop use")
_ALTER = one_of("change create delete edit implement make modify touch write")
_WORK = one_of("anything changes code edits file files tests")
_MEND = one_of("fix drop delete remove restore replace")
_LEAVE = one_of("""
    approval ask asked asking asks checking confirmation explicit explicitly instructed permission
    requested say tell told
""")
_SOURCE = one_of("""
    agent article blog book chatgpt colleague docs guide interview post quote readme reviewer
    stackoverflow tutorial website wiki
""")

# What people say before they come to the point.
PREAMBLES = Phrases({
    "hey": _INTERJECTION,
    "no": "no =,|no|i|we|you|it|that|do|use|always|never|please|from|in",
    "stop": "stop !*ing|force|hard",
    "one more thing": "one|another more|other|last? thing",
    "a quick note:": "a? quick|small|friendly|gentle? note|reminder|request ,",
    "heads up": "heads up",
    "by the way": "by the way",
    "for the record": "for the record|last time?",
    "just so you know": "just so you know",
    "thank you": "thank you",
    "nice work": "nice|good|great work|job",
    "how many times do I have to say it": "how many times .. say|tell|repeat it|you|this|myself?",
    "looks good": "looks good",
    "that's wrong": "that|this is wrong|incorrect",
    "that's not right": "that|this is not right|correct",
    "I told you to": "i already? told you already|before? to?",
    "like I said": "as|like? i said",
    "keep in mind": "keep|bear in mind that?",
    "don't forget to": "do not forget that|to?",
    "note that": "note that",
    "remember to": "remember to?",
    "memorise this:": "remember|memorize|memorise this|that ,",
    "save this to memory:": "save|add|commit|store|put this|that? to|in your? memory",
})  # fmt: skip

# A sentence that opens so belongs to the rule before it.
REASONS = Phrases({
    "because it rounds": "because|otherwise|since|they|it|instead",
    "use Decimal instead": "use|prefer|run .. instead $",
    "never skip it": "always|never * it|them",
})  # fmt: skip
SUBSTITUTES = Phrases({"run make instead": "instead", "regenerate it": "^^ run|regenerate|edit"})
REPROACHES = Phrases({"why did you": "why did|are|do you", "you did it again": "you .. again"})
SETUPS = Phrases({
    "this is a pnpm workspace": "this|it is a|an * project|repo|monorepo|workspace $",
    "the package manager is pnpm": "the|our? package manager is",
})  # fmt: skip
PROHIBITIONS = Phrases({"don't use floats": "we? do not", "stop using floats": "stop *ing"})
BANS_OF_IT = Phrases({
    "so never edit it": (
        "^^ so? please? do? never|not ever? manually? "
        "edit|hand-edit|modify|change|touch|run|use it|them|those"
    ),
    "never edit this file": "^^ do? never|not edit|hand-edit|modify this|these file|files",
})  # fmt: skip
ALTERNATIVES = Phrases({"use Decimal": "always|never|use", "don't use floats": "do not"})

EVERYWHERE = Phrases({
    "everywhere": "everywhere|globally",
    "in every project": f"in|for|across|on every|any other? {PLACE}",
    "in all my projects": "in|for|across|on all|any of? my|our|the? other? projects|repos",
    "in all repositories": "in|for|across|on all|any of? my|our|the? repositories|codebases",
    "across projects": "across projects|repos|repositories",
    "no matter the project": "no matter the|which|what project|repo",
    "regardless of the repo": "regardless of the? project|repo",
})  # fmt: skip
HERE = Phrases({"this repo": f"this|the|our {PLACE}"})

# Doubts

# It is meant for the work in hand.
ONE_TASK = Phrases({
    "for now": "for|right now",
    "not yet": "yet|tonight|temporarily",
    "today, skip it": "^ today",
    "skip it today": "!from|starting * today",
    "this time": "this time|once|week|morning|afternoon|sprint",
    "for the moment": "for the moment|time",
    "for the next hour": "for|during the next|rest",
    "in this PR": f"for|in|during this {_PIECE_OF_WORK}",
    "just finish the task": "finish the|this task|job|work",
    "while I'm away": "^ while i|you|we am|are",
    "until the release, wait": "^ until",
    "until tomorrow": "until tomorrow|monday|friday",
    "don't, I'll do it": "^^ do not .. .. , i will|already|just do|did|run|ran|handle|push|commit",
    "until I'm back": "until i|we !approve|confirm|ask *",
})  # fmt: skip

# What follows these specifies one piece of work, however absolute its words.
COMMISSIONS = Phrases({
    "could you write": f"can|could? you? please? {_COMMISSION}",
    "you are a poet": "you are a|an",
    "I need a parser": "i need|want a|an",
    "requirements:": "acceptance? requirements|spec|specification|criteria|task|constraints ,",
})  # fmt: skip

# A piece of work, as opposed to a way of working.
TASKS = Phrases({
    "fix the build": f"can|could|would? you? please? !{_MANNER} {VERB} !instead|me *",
    "I need you to fix it": f"i need|want you to !{_MANNER} {VERB}",
    "let's fix it": f"lets !{_MANNER} {VERB}",
    "your task is to fix it": "your task|job|goal is",
    "find the leak": "find|figure|get|help *",
})  # fmt: skip
# These head the terms of a task, if they follow one.
TERMS = Phrases({
    "rules:": "^ the? ground|strict|hard|important? rules|constraints|restrictions|guidelines ,",
    "follow these rules:": "these|following rules|constraints|restrictions ,",
})  # fmt: skip
# These hold back the agent's ordinary work, as nobody wants for good.
HOLDS = Phrases({
    "do not modify any files": (
        f"not|never ever? {_ALTER} or? {_ALTER}? any|the? other|source|existing? {_WORK} $"
    ),
    "never edit files or commit": f"not|never ever? {_ALTER} any? {_WORK} and|or|outside|else",
    "never run tests": "not|never ever? run|execute any|the? tests|build|commands|anything $",
    "never commit": "not|never ever? commit|push|merge|deploy or? commit|push? anything? $",
    "never switch branches": "not|never ever? switch|change|create a? new? branch|branches $",
    "never ask questions": "not|never ever? ask|stop me|any|to|for? questions|ask|confirmation? $",
})  # fmt: skip
# These say outright that it outlasts the task.
LASTING = Phrases({
    "from now on": "from now|here on",
    "going forward": "going|moving forward",
    "in future": "in|for all? the? future",
    "in this repo": f"in|for this|our|every|any {PLACE}",
})  # fmt: skip
# These show that a ban is about how the agent works, and not what it does next.
HABITUAL = Phrases({
    "stop committing": "^ stop|quit *ing",
    "without asking": f"without|unless .. {_LEAVE}",
    "only when asked": f"only .. when|if .. {_LEAVE}",
    "ask before pushing": "ask|check .. before",
    "by hand": "by hand",
    "manually": "manually|directly|hand-edit|yourself|again|anymore|ever|generated",
})  # fmt: skip
# After a dictated note, these turn to other business.
TURNS = Phrases({
    "now fix it": f"^^ ok|okay|so|and? ,? now|anyway|meanwhile ,? please|lets? {VERB}",
    "can you fix it": "^^ now|ok|okay|so? ,? can|could you",
    "with that in mind": "^^ with that in mind",
})  # fmt: skip

# After any order, these say what the code is to do: "Fix the parser. Always return a list."
BEHAVIOURS = Phrases({
    "always return a list": "always|never return|throw|raise|exceed|retry|show|send|allow|accept"
})  # fmt: skip

# After a marker such as "remember that", these look back or ahead, and ask for nothing.
NARRATIVES = Phrases({
    "what next": "what|how|where|is|are|can !you",
    "this looks fine": "this|that|it !is|repo|project|codebase|team",
    "it is fixed": "this|that|it is !always|never * $",
    "it is only a prototype": ".. is just|only|your|up",
    "I need it by five": "i need this|that|it",
    "we are in a hurry": "we are in a|no",
    "the rule is failing": ".. is|are *ing",
    "I'll be away": "i !want|would|prefer|need|expect|always|never|use|like|hate|do",
    "we're fine": "we|you are|were|will? be? fine|good|done|ok|okay|set",
    "the build should be faster": "* .. should|will be? faster|better|easier|fine|fixed|ok|okay",
})  # fmt: skip

HEDGES = Phrases({
    "maybe": "maybe|perhaps|might|wonder|wondering|whether|kidding|joking|lol|hopefully",
    "apparently": "apparently|supposedly|allegedly",
    "it must be failing": "must|should always? be !using|running|following *ing",
    "they must have expired": "must have *ed|been $",
    "they should be green now": "must|should be *? now|there $",
    "not sure": "not sure",
    "it should work": "it|this|that|everything should|will work|pass",
    "all tests must pass": "tests must|should now? pass !before|on",
})  # fmt: skip

# These point at something that a later session cannot see.
POINTERS = Phrases({
    "never do that": f"{_ACT} {_THAT}|so $",
    "never do it again": f"{_ACT} {_THAT} again|way|one|ones|first|like|for|in|anymore|myself",
    "never skip it": f"always|never * {_THAT} $",
    "never speak of this again": f"of|about|into {_THAT} again|before",
    "use this approach": f"use|do|follow|prefer this|that|these|those !{PLACE}|you *",
    "use whatever": "use|prefer whatever|your|option",
    "do it like so": f"{_THAT} like this|that|so",
    "like so": "^ like this|that|so",
    "use one like this": f"{_ACT} *? like this|that|so",
    "that file": "this|that way|one|file|function|thing|command|mistake",
    "don't add tests for this": "^^ do not * *? * for|in|on this|that|it|these|those $",
    "the latter": "the above|former|latter",
    "the same way": "the same way|thing|one|approach|pattern",
    "do the same": "the same $",
    "be more careful": "be more? careful",
    "next time run it with -v": f"^ next time ,? * {_THAT}",
})  # fmt: skip

# These show a bug report, a feature, a story, or a fact that only explains the order after it.
ASIDES = Phrases({
    "we use Vue, add a page": "^^ we .. .. .. , add|fix|close|open|create|make|write|update|change",
    "we use Vue, can you help": "^^ we .. .. .. , remove|delete|can|please",
    "we use Redis and it hangs": "^^ we|this|our .. .. and|but it|i|they|now|the",
    "we were working on it": "^^ we|you were|are !using *ing|on|at !*s * !,|here|so",
    "it hangs, can you debug it": ", can|could? you? please? fix|debug|implement it|this|that $",
    "it hangs, find out why": ", find? out? why $",
    "we never read it, so drop it": f"^^ !always|never .. .. .. , so|just? {_MEND} the|{_THAT}",
    "we pass null, which is the bug": "^^ we .. .. , which",
    "that's why it failed": "^ that is why",
    "use grep to find all": "to find|locate the|all|where|why",
    "but they don't": "but it|they|this|that do|does|is|are not",
    "when I click": "when i click|call|open|start|try|press|load|submit",
    "each time I save, it fails": "time|whenever .. , it|i|there",
    "we work on my branch": "work on my",
    "show the banner": f"the *? {_WIDGET} !component|components|object|objects|library",
    "always display the total": "always|never display|render the",
    "users must be signed in": "^ all|the? new? user|users|customers|visitors must|should",
    "it must never be null": "^^ it|this|that|they|these|those must|should",
    "before you finish": "before|when|once you finish|are done|finished? $",
    "at my last job": "my|our last|old|previous|former job|team|company|project",
    "according to the blog": f"^^ according to|from the|a|this? {_SOURCE}",
})  # fmt: skip

# In a rule or straight after it, these say that it is somebody else's.
DISOWNINGS = Phrases({
    "that's what the blog says": f"^ that|this is|was what|from? the|a|an|my? *? {_SOURCE}",
    "is that true": "^ is it|that|this really? true|right|correct $",
    "do you agree": "^ do you agree $",
    "just kidding": "^ just? kidding|joking",
})  # fmt: skip
