"""The files that each note names, so that a tool hook can look a path up in one query."""

from reflect.notes import globs
from reflect.projections.catalog import StoredNote
from reflect.projections.notes import NoteFollower

_MOST_GLOBS = 100


class FileGlobs(NoteFollower):
    name = "file_globs"
    tables = ("file_globs",)
    schema = """
    CREATE TABLE file_globs (
        note INTEGER, glob TEXT,
        fixed TEXT,  -- text that every matching path holds
        PRIMARY KEY (note, glob)
    ) WITHOUT ROWID;
    """

    def index(self, stored: StoredNote) -> None:
        for written in stored.files[:_MOST_GLOBS]:
            for glob in globs.alternatives(written):
                if fixed := globs.fixed_part(glob):
                    self.insert("file_globs", note=stored.number, glob=glob, fixed=fixed)
