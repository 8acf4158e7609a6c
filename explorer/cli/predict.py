"""`logit-explorer predict`: fit one file, and give the class of each row of another."""

import argparse
import sys
from pathlib import Path

from explorer.cli import DIVERGED, options
from explorer.cli.table_options import given
from explorer.files import tables
from explorer.files.atomic import write_atomically
from explorer.files.project import is_project
from explorer.files.tables.predicting import predict_rows, read_new_rows
from explorer.files.wording import under
from explorer.model.notation import ending
from explorer.model.run import Run

# The table options that apply to the new rows too.
_READING = ("decimal", "dates", "encoding")
_CODES = ("missing", "keep")


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    for source in (arguments.file, arguments.new) if arguments.output else ():
        options.check_output(source, arguments.output, [".csv"])
    reading, codes = given(arguments, _READING), given(arguments, _CODES)
    if is_project(arguments.file):  # its own rows are settled, so these are for the new ones
        vars(arguments).update(dict.fromkeys(_READING + _CODES))

    project, imported = options.load(arguments)
    dataset = project.document.dataset
    with under(arguments.new.name):
        table = read_new_rows(dataset, arguments.new, **reading)
    run = options.train(project)
    if run.outcome == "diverged":
        print(f"{ending(run.outcome, run.steps)}. Try a smaller α.", file=sys.stderr)
        return DIVERGED
    hypothesis = run.problem.hypothesis(run.at(run.steps)[0])
    with under(arguments.new.name):
        predictions = predict_rows(dataset, hypothesis, table, **codes)

    if arguments.output:
        write_atomically(arguments.output, predictions.csv)
    else:
        sys.stdout.buffer.write(predictions.csv)
    for note in _notes(imported, run):
        print(f"{arguments.file.name}: {note}", file=sys.stderr)
    for note in predictions.notes:
        print(f"{arguments.new.name}: {note}", file=sys.stderr)
    return 0


def _notes(imported: tables.Imported | None, run: Run) -> list[str]:
    """What `fit` would have said of the rows and the run."""
    notes = options.remarks(imported)
    if run.outcome and run.outcome != "converged":
        notes.append(f"{ending(run.outcome, run.steps)}.")
    return notes


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for(
        "predict", "Print NEW's rows as CSV, with the class and probabilities added.", "newton"
    )
    parser.add_argument("new", type=Path, help="a table whose columns have the predictors' names")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help="write this .csv instead")
    return parser
