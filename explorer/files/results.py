"""A fit's weights, history, predictions and coefficient table as CSV, in the data's units."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, unwatched, watched
from explorer.files.tables.writing import (
    Column,
    csv_bytes,
    csv_in_blocks,
    predictor_cells,
    rows_at_once,
    tab_separated,
    yes_or_no,
)
from explorer.model.analysis.inference import Coefficients, term_meanings
from explorer.model.analysis.steps import every_step
from explorer.model.analysis.summary import Summary
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import ONE_VS_REST
from explorer.model.notation import output_names
from explorer.model.problem import Problem
from explorer.model.recording import Recording
from explorer.model.terms import Term, term_name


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


def summary_text(summary: Summary) -> str:
    """Its tables with all their digits, and with tabs between cells, as a spreadsheet pastes."""
    tables = summary.tables(lambda value: repr(float(value)))
    return "\n".join(tab_separated(head, list(zip(*rows, strict=True))) for head, *rows in tables)


@np.errstate(all="ignore")
def predictions_csv(
    dataset: Dataset, run: Recording, hypothesis: Hypothesis, progress: Progress = unwatched
) -> bytes:
    """A row for each point of `dataset`, which must be the one that the run was given."""
    classes = np.array(dataset.class_names, dtype=object)
    outputs = np.array(output_names(hypothesis.outputs, dataset.class_names), dtype=object)
    order = np.argsort(hypothesis.outputs)
    one_vs_rest = hypothesis.mode is ONE_VS_REST
    header = ["point", *dataset.axis_names, dataset.label_name]
    counts = [] if dataset.counts is None else [dataset.counts]
    header += ["count", "predicted"] if counts else ["predicted"]
    header += [f"P({name})" for name in outputs[order]]
    header += [f"h({name})" for name in outputs if one_vs_rest]
    header += ["held out", "added"] if dataset.table_rows else ["held out"]
    added = [dataset.numbers > dataset.table_rows] if dataset.table_rows else []
    held_out, size = _held_out(run.problem), rows_at_once(header)

    def block(start: int) -> list[Column]:
        rows = slice(start, start + size)
        scores = hypothesis.scores(dataset.points[rows])
        return [
            dataset.row_numbers[rows],
            *map(predictor_cells, dataset.predictors, dataset.points[rows].T),
            classes[dataset.labels[rows]],
            *(column[rows] for column in counts),
            outputs[hypothesis.decide(scores)],
            *hypothesis.probabilities(scores)[order],
            *(sigmoid(scores) if one_vs_rest else []),
            held_out[rows],
            *(yes_or_no(flags[rows]) for flags in added),
        ]

    starts = watched(range(0, len(dataset), size), progress)
    return csv_in_blocks(header, map(block, starts))


@np.errstate(all="ignore")
def history_csv(dataset: Dataset, run: Recording, progress: Progress = unwatched) -> bytes:
    """A row for each step that the run had recorded at the time of the call."""
    problem = run.problem
    terms = [term_name(term) for term in problem.features.terms]
    owners = [f"({dataset.classes[label].name})" for label in problem.outputs]
    header = ["step", "J", *(["held-out cost"] if problem.test else [])]
    for owner in [""] if problem.settings.classifier.two_sided else owners:
        header += [f"theta{owner}[{term}]" for term in terms]
    steps = every_step(run, progress)

    def blocks() -> Iterator[list[Column]]:
        while some := list(islice(steps, rows_at_once(header))):
            numbers, costs, held_out, thetas = map(np.array, zip(*some, strict=True))
            weights = problem.features.to_data_units(thetas.reshape(-1, len(terms)))
            tested = [held_out] if problem.test else []
            yield [numbers, costs, *tested, *weights.reshape(len(some), -1).T]

    return csv_in_blocks(header, blocks())


def _held_out(problem: Problem) -> Column:
    """Yes or no for each row, or where rows have counts, how many of its points."""
    if problem.sample.counts is None:
        return yes_or_no(problem.held_out)
    held = np.zeros(len(problem.held_out), int)
    if problem.design.tested:
        held[problem.held_out] = problem.design.tested.counts
    return held


def _term_columns(dataset: Dataset, terms: tuple[Term, ...]) -> dict[str, list[str]]:
    meanings = term_meanings(terms, dataset.coding)
    return {"term": [term_name(term) for term in terms], "meaning": meanings}
