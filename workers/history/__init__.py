"""The log as a whole: replay, verify, back up, repair, export and merge."""
