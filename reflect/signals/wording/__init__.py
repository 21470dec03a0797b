"""The English in which people teach, as tables of `Phrases`. No logic lives here.

To catch another wording, add a line to a table: an example, then the phrase that fits it.
"""
