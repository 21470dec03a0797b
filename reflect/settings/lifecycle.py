"""Synthesis and skill proposals."""

from reflect.settings.lookup import Setting

SYNTHESIS_THRESHOLD = Setting(
    "synthesis.auto_threshold",
    "REFLECT_SYNTHESIS_AUTO_THRESHOLD",
    30,
    "New notes that start a synthesis before the week is out; 0 leaves synthesis to you.",
)
SYNTHESIS_MODEL = Setting(
    "synthesis.model", "REFLECT_SYNTHESIS_MODEL", "opus", "The model that merges notes."
)
SKILLS_DIR = Setting(
    "skills.dir", "REFLECT_SKILLS_DIR", "~/.claude/skills", "The skills that get proposals."
)
