"""The bootstrap: the same model, fitted to points that are drawn again with replacement."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.model.hypothesis import Hypothesis
from explorer.model.pausing import Pause, never
from explorer.model.problem import Problem
from explorer.model.run import Run

RESAMPLES = 20


def resampled_fits(
    problem: Problem, pause: Pause = never, tries: int = RESAMPLES
) -> Iterator[Hypothesis]:
    """From the training points. A draw that loses a whole class gives no fit."""
    sample, random = problem.design.trained, np.random.default_rng(problem.settings.seed)
    settings = replace(problem.settings, optimizer="newton", steps=None, held_out=0.0, start="zero")
    counts = np.ones(len(sample.labels)) if sample.counts is None else sample.counts
    for _ in range(tries):
        pause()
        drawn = random.multinomial(sample.count(), counts / sample.count())
        if np.bincount(sample.labels, drawn)[list(problem.classes)].all():
            run = Run(Problem(sample.take(drawn > 0, drawn), settings)).train(pause)
            yield run.problem.hypothesis(run.at(run.steps)[0])
