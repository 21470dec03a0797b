"""The words that show how far a list reaches, and what its members share."""

from reflect.signals.phrases import Phrases, one_of
from reflect.signals.wording.verbs import VERB

CONDITION = one_of("""
    when whenever if while during until unless once after before on in inside for under within
    against
""")
_NEW_CLAUSE = one_of("""
    not never no do use prefer stick ask let just always only instead rather then and but so because
    since except without it they we i you that this which there
""")

# After a comma, these begin something other than the next member.
CLAUSES = Phrases({
    "use this one": f"^^ {_NEW_CLAUSE}|{CONDITION}",
    "edit <path>": f"^^ {VERB} .. <command>|<path>|<option>|it|them",
})  # fmt: skip
# Whatever comes up to the last of these is said of every member.
GOVERNORS = Phrases({
    "never": "^^ not|never|no|avoid|stop|always|before|without|of|than|over|except",
    "to run": f"^^ to {VERB}|<command>",
})  # fmt: skip
ORDERS = Phrases({"edit": f"^^ !ask|assume|guess|hesitate|wait {VERB}|*ing|hand-edit"})
# These name a command, unless an object follows.
TRANSITIVE = ("commit", "committing", "push", "pushing", "amend", "rebase", "stash")
PREPOSITIONS = Phrases({"on production": f"{CONDITION}|without|outside|from|to|with|into|at"})
NAMINGS = Phrases({
    "run <command>": f"^^ {VERB}? <command>|<path>|<option>",
    "anything under <path>": f"^^ {VERB}? generated? anything|file|files in|under|inside <path>",
})  # fmt: skip
# The other prepositions, as in "or point it at a folder", go with the last member's own verb.
SETTINGS = Phrases({"in production": f"!for {CONDITION}|without|outside|from *"})
# After the last member, these speak of it alone.
QUALIFIERS = Phrases({"of remote branches": "^^ of|that|which|commands|operations|changes"})
