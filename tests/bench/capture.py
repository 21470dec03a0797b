"""How well the cues tell teachings from ordinary messages, on each half of a labelled set.

    python tests/bench/capture.py PROMPTS.jsonl [--misses]

The cues were written with only the `tuning` half in view, and `--misses` lists only that half.
"""

import argparse
import json
import time
from pathlib import Path

from reflect.signals.cues import find_teachings


def share(values):
    values = list(values)
    return f"{sum(values) / max(len(values), 1):.2f} ({sum(values)}/{len(values)})"


def report(name, prompts):
    ordinary = [p for p in prompts if p["label"] == "none" and p["stratum"] == "random"]
    print(name)
    for label in ("rule", "correction"):
        noticed = share(bool(p["found"]) for p in prompts if p["label"] == label)
        print(f"  {label}s noticed: {noticed}")
    print(f"  false alarms: {share(bool(p['found']) for p in ordinary)}")
    for what, fires in (("rule", lambda t: t.kind == "rule"), ("note", lambda t: t.clear)):
        fired = (p for p in prompts if any(map(fires, p["found"])))
        print(f"  {what} precision: {share(p['label'] == 'rule' for p in fired)}")


def report_wordings():
    lines = (Path(__file__).parent / "data" / "wordings.txt").read_text().splitlines()[1:]
    rows = [line.replace("\\n", "\n").split(" | ") for line in lines]
    print("invented wordings")
    for label in ("rule", "none"):
        texts = (text for kind, text in rows if kind == label)
        noted = share(any(found.clear for found in find_teachings(text)) for text in texts)
        print(f"  {label} made a note: {noted}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompts", type=Path)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    prompts = [json.loads(line) for line in args.prompts.read_text().split("\n") if line]
    started = time.process_time()
    for prompt in prompts:
        prompt["found"] = find_teachings(prompt["text"])
    print(f"{(time.process_time() - started) * 1000 / len(prompts):.2f} ms a message")
    tuning = [p for p in prompts if int(p["id"][-1], 16) % 2 == 0]
    report("tuning", tuning)
    if not args.misses:
        report("held out", [p for p in prompts if p not in tuning])
        report("all", prompts)
        report_wordings()
    for prompt in tuning if args.misses else ():
        wrong_rule = prompt["label"] != "rule" and any(t.kind == "rule" for t in prompt["found"])
        if wrong_rule or bool(prompt["found"]) == (prompt["label"] == "none"):
            cues = [(t.kind, t.cue) for t in prompt["found"]]
            print(prompt["label"], cues, repr(prompt["text"][:200]))


if __name__ == "__main__":
    main()
