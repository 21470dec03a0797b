"""Fit the weights in reflect/recall/scoring.py, and say how they do on prompts left out.

    python tests/bench/fit_weights.py LEARNINGS --work DIR

A conditional logit chooses among each prompt's shortlist and "none of these". The bar is then
set by the rates of wrong injections that we accept, in a large knowledge base and a small one.
"""

import argparse
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from recall_lab import NOW, Lab

from reflect.recall import gate, scoring
from reflect.recall.query import Query

FALSE_AT_FULL_SIZE = 0.04  # of prompts that no note answers
WRONG_AT_30 = 0.09  # of prompts whose answer is among the notes left out
EMPHASIS = {"all notes": 4, "long mixed notes": 2}
RIDGE = 0.02
UNUSED = {"model": ("focus",), "keywords": ("plainness", "recounted")}  # no gain there


class Case(NamedTuple):
    trial: str
    prompt: object
    answerable: bool
    ranked: list


def gather(lab):
    cases = {arm: [] for arm in lab.engines}
    for trial in lab.trials():
        catalog, stems = lab.catalog(trial.stems), set(trial.stems)
        for arm, engine in lab.engines.items():
            for prompt in trial.prompts:
                ranked = engine.ranked(catalog, Query(prompt.text, 3), NOW)
                ranked = [one._replace(overlap=one.overlap._replace(text="")) for one in ranked]
                answerable = not stems.isdisjoint(prompt.relevant)
                cases[arm].append(Case(trial.name, prompt, answerable, ranked))
    return cases


def arrays(cases):
    """Evidence by case and candidate, which candidates exist, and which are right."""
    shape = (len(cases), max(len(case.ranked) for case in cases))
    evidence = np.zeros((*shape, len(scoring.Evidence._fields)))
    present, right = np.zeros(shape, bool), np.zeros(shape, bool)
    for row, case in enumerate(cases):
        for column, one in enumerate(case.ranked):
            evidence[row, column], present[row, column] = one.evidence, True
            right[row, column] = one.note.stem in case.prompt.relevant
    return evidence, present, right


def fit(cases, unused):
    """Newton's method, in bounded steps."""
    evidence, present, right = arrays(cases)
    evidence[:, :, [scoring.Evidence._fields.index(name) for name in unused]] = 0
    missed = np.array([case.answerable for case in cases]) & ~right.any(axis=1)
    emphasis = np.array([EMPHASIS.get(case.trial, 1) for case in cases])[:, None] * ~missed[:, None]
    wanted = right / np.maximum(right.sum(axis=1, keepdims=True), 1)
    flat, weights = evidence.reshape(-1, evidence.shape[2]), np.zeros(evidence.shape[2])
    for _ in range(40):
        odds = np.exp(np.clip(evidence @ weights, -60, 60)) * present
        chance = odds / (1 + odds.sum(axis=1, keepdims=True))
        mean = (chance[:, None] @ evidence)[:, 0]
        slope = ((wanted - chance) * emphasis).ravel() @ flat - RIDGE * weights
        curve = (flat * (chance * emphasis).reshape(-1, 1)).T @ flat - (mean * emphasis).T @ mean
        step = np.linalg.solve(curve + RIDGE * np.eye(len(weights)), slope)
        weights += step / 2 / max(1, np.abs(step).max() / 3)
    return with_bar(scoring.Evidence(*weights.round(2).tolist()), cases)


def with_bar(weights, cases):
    def bar(trial, has_answer_elsewhere, rate):
        best = [
            max((np.dot(one.evidence, weights) for one in case.ranked), default=-99)
            for case in cases
            if case.trial == trial and not case.answerable
            if bool(case.prompt.relevant) == has_answer_elsewhere
        ]
        return float(np.quantile(best, 1 - rate))

    full = next(case.ranked[0].evidence.rivals for case in cases if case.trial == "all notes")
    large, small = bar("all notes", False, FALSE_AT_FULL_SIZE), bar("30 notes", True, WRONG_AT_30)
    slope = (large - small) / (full - log(30))
    rivals, base = weights.rivals - slope, weights.base - small + slope * log(30)
    return weights._replace(rivals=round(rivals, 2), base=round(base, 2))


def weighed(one, weights):
    points = scoring.points(one.evidence, weights)
    return one._replace(points=points, boosts=one.boosts | {"title": -points["recounted"]})


def figures(weights, cases):
    firsts, threes, rights, falses = [], [], [], []
    for case in cases:
        ranked = [weighed(one, weights) for one in case.ranked]
        ranked.sort(key=lambda one: one.total, reverse=True)
        good = [one.note.stem in case.prompt.relevant for one in ranked]
        verdicts = gate.objections(ranked, Query(case.prompt.text), NOW)
        injected = [right for right, reason in zip(good, verdicts, strict=True) if not reason][:3]
        if case.answerable:
            firsts.append(any(good[:1]))
            threes.append(any(good[:3]))
            rights.append(any(injected))
        else:
            falses.append(bool(injected))
    named = {"hit@1": firsts, "hit@3": threes, "right note": rights, "false": falses}
    return ", ".join(f"{name} {np.mean(values):.3f}" for name, values in named.items())


def report(cases_by_arm):
    for arm, cases in cases_by_arm.items():
        print(f"{arm}: {(weights := fit(cases, UNUSED[arm]))}")
        for group in ("first", "second"):
            tested = [c for c in cases if c.trial == "all notes" and c.prompt.group == group]
            others = fit([case for case in cases if case.prompt.group != group], UNUSED[arm])
            print(f"  {group} set, fitted on:  {figures(weights, tested)}")
            print(f"  {group} set, held out:   {figures(others, tested)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("learnings", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    args = parser.parse_args()
    report(gather(Lab(args.learnings, args.work.resolve())))


if __name__ == "__main__":
    main()
