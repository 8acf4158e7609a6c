"""A fit's weights, history, predictions and coefficient table as CSV, in the data's units."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, unwatched, watched
from explorer.files.tables.writing import Column, csv_bytes, csv_in_blocks, yes_or_no
from explorer.model.analysis.inference import Coefficients
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import ONE_VS_REST
from explorer.model.notation import output_names
from explorer.model.recording import Recording
from explorer.model.terms import Term, term_name

# Few enough that the window's thread never waits long for the interpreter.
_CELLS_AT_ONCE = 20_000
MAX_REPLAYED_CELLS = 4_000_000
MAX_REPLAYED_WORK = 4_000_000_000

Step = tuple[int, float, float, Floats]
"""A step's number, J, the held-out cost and θ."""


def weights_csv(dataset: Dataset, hypothesis: Hypothesis) -> bytes:
    """A row for each term, and a column for each class that has weights."""
    heads = [f"theta({dataset.classes[label].name})" for label in hypothesis.row_classes]
    terms = _term_columns(dataset, hypothesis.features.terms)
    return csv_bytes([*terms, *heads], [*terms.values(), *hypothesis.weights])


def coefficients_csv(dataset: Dataset, table: Coefficients) -> bytes:
    """A row for each term. An odds ratio beyond the range of numbers is written as inf or 0.0."""
    ratio, low, high = table.odds
    columns: dict[str, Column] = {
        **_term_columns(dataset, table.terms),
        f"theta({dataset.classes[table.positive].name})": table.estimate,
        "standard error": table.standard_error,
        "z": table.z,
        "p": table.p,
        "95% low": table.interval[0],
        "95% high": table.interval[1],
        "odds ratio": ratio,
        "odds ratio 95% low": low,
        "odds ratio 95% high": high,
    }
    return csv_bytes(list(columns), list(columns.values()))


@np.errstate(all="ignore")
def predictions_csv(
    dataset: Dataset, run: Recording, hypothesis: Hypothesis, progress: Progress = unwatched
) -> bytes:
    """A row for each point of `dataset`, which must be the one that the run was given."""
    classes = np.array(dataset.class_names, dtype=object)
    outputs = np.array(output_names(hypothesis.outputs, dataset.class_names), dtype=object)
    order = np.argsort(hypothesis.outputs)
    one_vs_rest = hypothesis.mode is ONE_VS_REST
    header = ["point", *dataset.axis_names, dataset.label_name, "predicted"]
    header += [f"P({name})" for name in outputs[order]]
    header += [f"h({name})" for name in outputs if one_vs_rest]
    header += ["held out", "added"] if dataset.table_rows else ["held out"]
    added = [dataset.numbers > dataset.table_rows] if dataset.table_rows else []
    size = _rows_at_once(header)

    def block(start: int) -> list[Column]:
        rows = slice(start, start + size)
        scores = hypothesis.scores(dataset.points[rows])
        return [
            dataset.numbers[rows],
            *dataset.points[rows].T,
            classes[dataset.labels[rows]],
            outputs[hypothesis.decide(scores)],
            *hypothesis.probabilities(scores)[order],
            *(sigmoid(scores) if one_vs_rest else []),
            *(yes_or_no(flags[rows]) for flags in (run.problem.held_out, *added)),
        ]

    starts = watched(range(0, len(dataset), size), progress)
    return csv_in_blocks(header, map(block, starts))


@np.errstate(all="ignore")
def history_csv(dataset: Dataset, run: Recording, progress: Progress = unwatched) -> bytes:
    """A row for each step that the run had recorded at the time of the call.

    Gradient descent keeps every step up to 512, then 256 evenly spaced steps in each doubling,
    and its last. The steps between are computed again, unless the file would pass
    `MAX_REPLAYED_CELLS`, or steps × points × weights would pass `MAX_REPLAYED_WORK`. Then the
    file holds the kept steps alone.
    """
    problem, last = run.problem, run.steps
    terms = [term_name(term) for term in problem.features.terms]
    owners = [f"({dataset.classes[label].name})" for label in problem.outputs]
    header = ["step", "J", *(["held-out cost"] if problem.test else [])]
    for owner in [""] if problem.settings.classifier.two_sided else owners:
        header += [f"theta{owner}[{term}]" for term in terms]
    replay = (
        last * len(header) <= MAX_REPLAYED_CELLS
        and last * len(dataset) * run.start.size <= MAX_REPLAYED_WORK
    )
    steps = _steps(run, last, replay, progress)

    def blocks() -> Iterator[list[Column]]:
        while some := list(islice(steps, _rows_at_once(header))):
            numbers, costs, held_out, thetas = map(np.array, zip(*some, strict=True))
            weights = problem.features.to_data_units(thetas.reshape(-1, len(terms)))
            tested = [held_out] if problem.test else []
            yield [numbers, costs, *tested, *weights.reshape(len(some), -1).T]

    return csv_in_blocks(header, blocks())


def _steps(run: Recording, last: int, replay: bool, progress: Progress) -> Iterator[Step]:
    """The kept steps up to `last`, and with `replay` those between them too."""
    curve, test = run.history.curve(last), run.problem.test
    kept = run.history.steps[: len(curve.steps)]
    for index, step in enumerate(kept):
        progress(step / (last + 1) if replay else index / len(kept))
        theta = run.history.thetas[index]
        yield step, curve.costs[index], curve.held_out[index], theta
        if replay and step < last and kept[index + 1] > step + 1:
            between = range(step + 1, kept[index + 1])
            for here, (theta, cost) in zip(between, run.replay(step + 1), strict=False):
                progress(here / (last + 1))
                yield here, cost, test(theta)[0] if test else math.nan, theta


def _term_columns(dataset: Dataset, terms: Sequence[Term]) -> dict[str, list[str]]:
    meanings = [term_name(term, dataset.axis_names, " * ") for term in terms[1:]]
    return {"term": [term_name(term) for term in terms], "meaning": ["intercept", *meanings]}


def _rows_at_once(header: Sequence[str]) -> int:
    return _CELLS_AT_ONCE // len(header) + 1
