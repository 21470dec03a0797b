"""Reports and the filing of issues."""

from reflect.settings.lookup import Setting

METRICS_PATH = Setting(
    "metrics.path", "REFLECT_METRICS_PATH", "", "A metrics file for `cost --followup` to read."
)
ISSUES_REPO = Setting("issues.repo", "", "", "Where issues go, if not the current repository.")
ISSUES_LIMIT = Setting(
    "issues.limit", "", 20, "How many transcripts `issues run` reads; negative is all.", signed=True
)
ISSUES_MODEL = Setting("issues.model", "", "sonnet", "The model that finds issues.")
ISSUES_LABEL = Setting("issues.label", "", "reflect", "The label of filed issues, or none.")
ISSUES_PREFIX = Setting("issues.title_prefix", "", "reflect: ", "Put before each issue's title.")
