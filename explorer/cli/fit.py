"""`logit-explorer fit`: train with no window."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from explorer.cli import DIVERGED, options
from explorer.cli.report import as_text, facts
from explorer.document.document import Moment, Project
from explorer.files.atomic import write_atomically
from explorer.files.project import encode_project
from explorer.files.tables import points_csv
from explorer.model.fit import Result
from explorer.model.limits import Refusal
from explorer.model.run import Run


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
    places = [_place(text, dataset.dimensions) for text in arguments.predict]
    run = Run(project.document.problem(), project.moment.start).train()
    found = facts(Result(run, dataset.class_names), dataset, imported, places)
    if arguments.save:
        write_atomically(arguments.save, SAVERS[arguments.save.suffix.lower()](project, run))
    print(json.dumps(found, allow_nan=False) if arguments.json else as_text(found))
    return DIVERGED if run.outcome == "diverged" else 0


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for("fit", "Train with no window, and print a report.", "newton")
    output = parser.add_argument_group("output")
    output.add_argument(
        "--predict",
        action="append",
        default=[],
        metavar="X1,X2",
        help="also give the probabilities at this point; repeatable; write --predict=-1,2",
    )
    output.add_argument("--json", action="store_true", help="print one JSON object")
    output.add_argument(
        "--save",
        type=Path,
        metavar="OUT",
        help=".logit the project, .csv the points, .py a script that repeats the fit",
    )
    return parser


def _place(text: str, dimensions: int) -> list[float]:
    try:
        values = [float(part) for part in text.split(",")]
    except ValueError:
        values = []
    if len(values) != dimensions:
        example = "two numbers, as in 45,85" if dimensions == 2 else "one number"
        raise Refusal(f"--predict needs {example}, not “{text}”.")
    return values
