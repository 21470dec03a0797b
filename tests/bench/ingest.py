"""Whether an ingested rule reaches the prompt or edit that it fits, and how long ingesting takes.

    python tests/bench/ingest.py [accuracy] [speed] [--cases FILE]

Each file is ingested alone, and hooks are fired as a client that does not load it.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import yaml
from speed import FLOOR, INHERITED

DATA = Path(__file__).with_name("data") / "rule_files.yaml"


class Scratch:
    def __init__(self, reflect, folder, **settings):
        self.reflect, self.project = reflect, folder / "project"
        self.env = {
            k: v for k, v in os.environ.items() if k.startswith((*INHERITED, "REFLECT_EMBED"))
        }
        self.env.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        self.env |= {"HOME": str(folder), "REFLECT_NO_JOBS": "1", "REFLECT_IDLE_TIMEOUT": "20"}
        self.env |= {"REFLECT_RECALL_TIMEOUT": "10"} | settings
        subprocess.run(["git", "init", "--quiet", self.project], check=True, env=self.env)

    def write(self, name, text):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(text)

    def run(self, *argv, stdin=""):
        options = {"input": stdin, "env": self.env, "cwd": self.project, "text": True}
        return subprocess.run(argv, capture_output=True, check=True, **options).stdout

    def seconds(self, *argv, stdin=""):
        start = time.perf_counter()
        self.run(*argv, stdin=stdin)
        return time.perf_counter() - start

    def told(self, client, event, session, **fields):
        payload = json.dumps({"session_id": session, "cwd": str(self.project)} | fields)
        reply = json.loads(self.run(self.reflect, "hook", client, event, stdin=payload) or "{}")
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def at_prompt(self, client, prompt):
        return self.told(client, "UserPromptSubmit", str(uuid.uuid4()), prompt=prompt)

    def at_edit(self, path, content=""):
        call = {"tool_name": "Write", "tool_input": {"file_path": path, "content": content}}
        session = str(uuid.uuid4())
        return "".join(
            self.told("claude", e, session, **call) for e in ("PreToolUse", "PostToolUse")
        )


def accuracy(args, work):
    """The brief is switched off while prompts are tried, or it would answer for them."""
    cases = yaml.safe_load(args.cases.read_text())
    print("file                  by prompt  with brief  by edit  unrelated")
    for number, file in enumerate(cases["files"]):
        (folder := work / str(number)).mkdir()
        user = Scratch(args.reflect, folder)
        user.write(file["path"], file["text"])
        user.run(args.reflect, "ingest")
        client = "codex" if "claude" in file["path"].lower() else "claude"
        brief = user.told(client, "SessionStart", "first", source="startup")
        user.run(args.reflect, "search", "wait for the daemon")
        user.env["REFLECT_BRIEF_MAX_CHARS"] = "0"
        missed = {p: w for p, w in file["prompts"].items() if w not in user.at_prompt(client, p)}
        edits = file.get("edits", ())
        untold = [path for path, text, words in edits if words not in user.at_edit(path, text)]
        noise = [prompt for prompt in cases["unrelated"] if user.at_prompt(client, prompt)]
        noise += [path for path in cases["unrelated_edits"] if user.at_edit(path)]
        asked, others = len(file["prompts"]), len(cases["unrelated"] + cases["unrelated_edits"])
        never = sum(words not in brief for words in missed.values())
        shares = [(asked - len(missed), asked), (asked - never, asked)]
        shares += [(len(edits) - len(untold), len(edits)), (len(noise), others)]
        cells = (f"{some}/{of}" if of else "" for some, of in shares)
        print(f"{file['kind']:<20}" + "".join(f"{cell:>11}" for cell in cells), flush=True)
        print(f"  missed: {[*missed, *untold]}\n  unasked: {noise}", file=sys.stderr)


def speed(args, work):
    user = Scratch(args.reflect, work, REFLECT_EMBED_MODEL="none")
    words, pick = [word for word in DATA.read_text().split() if word.isalpha()], random.Random(0)
    for number in range(200):
        rules = (f"- Always {' '.join(pick.sample(words, 12))}.\n" for _ in range(10))
        user.write(f"part{number}/AGENTS.md", f"## Part {number}\n{''.join(rules)}")
    floor = (args.reflect.with_name("python"), "-c", FLOOR, work / "floor.db")
    for what in ("2,000 rules in 200 files", "again, unchanged", "again, with one more rule"):
        if "more" in what:
            user.write("AGENTS.md", "- Always sign commits.")
        took = user.seconds(args.reflect, "ingest")
        base = statistics.median(user.seconds(*floor, stdin="{}") for _ in range(15))
        print(f"{what:<28}{took / base:7.1f}x  ({took * 1000:,.0f} / {base * 1000:.1f} ms)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["accuracy", "speed"])
    parser.add_argument("--cases", type=Path, default=DATA)
    parser.add_argument("--reflect", type=Path, default=Path(sys.executable).with_name("reflect"))
    args = parser.parse_args()
    for part in args.parts:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
            {"accuracy": accuracy, "speed": speed}[part](args, Path(work).resolve())


if __name__ == "__main__":
    main()
