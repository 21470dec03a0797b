"""Where tests find the checkout, its fixtures, and the heavy parts that `.ci/run` installs."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
PARTS = ROOT / ".ci" / "parts"
MODELS = Path(os.environ.get("HF_HOME") or PARTS / "huggingface")
# Other people's notes, prompts and transcripts, which are not ours to publish.
CORPUS = Path(os.environ.get("REFLECT_TEST_CORPUS") or PARTS / "corpus")
REFLECT = Path(sys.executable).with_name("reflect")
