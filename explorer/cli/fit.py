"""`logit-explorer fit`: train with no window."""

import argparse
import csv
import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer.cli import DIVERGED, options
from explorer.cli.report import as_text, facts
from explorer.cli.terminal import status_line
from explorer.document.document import Moment, Project
from explorer.files.atomic import write_atomically
from explorer.files.loading import result_of
from explorer.files.project import encode_project
from explorer.files.tables import points_csv
from explorer.files.tables.labels import identity
from explorer.model.limits import Refusal
from explorer.model.predictors import Predictor
from explorer.model.run import Run
from explorer.model.values import numbers_of


def _project(project: Project, run: Run) -> bytes:
    """With its playhead at the start."""
    at_start = replace(project, moment=Moment(project.moment.start))
    return encode_project(at_start, lambda warning: print(warning, file=sys.stderr))


def _points(project: Project, run: Run) -> bytes:
    return points_csv(project.document.dataset)


def _script(project: Project, run: Run) -> bytes:
    from explorer.files.script import python_script

    return python_script(project.document.dataset, run, run.steps).encode()


SAVERS = {".logit": _project, ".csv": _points, ".py": _script}


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    if arguments.save:
        options.check_output(arguments.file, arguments.save, list(SAVERS))

    project, imported = options.load(arguments)
    dataset = project.document.dataset
    places = [_place(text, dataset.predictors) for text in arguments.predict]
    run = options.train(project)
    with status_line(lambda: "Working out the summary and the diagnoses"):
        result = result_of(run, dataset)
        found = facts(result, dataset, imported, places)
    if arguments.save:
        with status_line(lambda: "Saving"):
            write_atomically(arguments.save, SAVERS[arguments.save.suffix.lower()](project, run))
    print(json.dumps(found, allow_nan=False) if arguments.json else as_text(found, result))
    return DIVERGED if run.outcome == "diverged" else 0


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for("fit", "Train with no window, and print a report.", "newton")
    output = parser.add_argument_group("output")
    output.add_argument(
        "--predict",
        action="append",
        default=[],
        metavar="X1,X2,...",
        help="also give the probabilities at this point: a number, level or date for each "
        "predictor; repeatable; write --predict=-1,2",
    )
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument(
        "--save",
        type=Path,
        metavar="OUT",
        help=".logit the project, .csv the points, .py a script that repeats the fit",
    )
    return parser


def _place(text: str, predictors: tuple[Predictor, ...]) -> list[float | str]:
    """A number for each numeric predictor, and text for a level or a date."""
    parts = [text]
    if len(predictors) > 1:
        parts = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    if len(parts) != len(predictors):
        wanted = f"{len(predictors)} values"
        if len(predictors) == 2 and not any(each.levels or each.date for each in predictors):
            wanted = "two numbers"
        names = ",".join(each.name for each in predictors)
        raise Refusal(f"--predict needs {wanted}, for {names}, not “{text}”.")
    return list(map(_value, parts, predictors))


def _value(text: str, predictor: Predictor) -> float | str:
    """A level may have any spelling that a table would count as the same."""
    alike = [level for level in predictor.levels if identity(level) == identity(text)]
    text = alike[0] if len(alike) == 1 else text
    try:
        number = numbers_of(predictor, np.array([text], dtype=object)).item()
    except Refusal as refusal:
        raise Refusal(f"In --predict, {refusal}") from None
    return text if predictor.levels or predictor.date else number
