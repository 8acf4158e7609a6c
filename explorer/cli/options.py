"""The options that `fit` and `render` share, and the project that they describe."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from explorer.document.document import Document, Moment, Project
from explorer.document.edits import configure
from explorer.files import tables
from explorer.files.project import is_project, load_project
from explorer.files.tables.labels import identity
from explorer.model.limits import Refusal
from explorer.model.modes import MODES
from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import STARTS, Settings, StartName

_TABLE_OPTIONS = ("x1", "x2", "label", "sheet", "decimal", "header")
_SETTINGS = (
    *("mode", "degree", "l2", "scaling", "threshold"),
    *("optimizer", "alpha", "steps", "start", "seed"),
)


def parser_for(command: str, description: str, optimizer: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"logit-explorer {command}", description=description)
    parser.set_defaults(default_optimizer=optimizer)
    parser.add_argument("file", type=Path, help="a table or a .logit project")

    table = parser.add_argument_group("table", "COL is a header name, or a number from 1.")
    table.add_argument("--x1", metavar="COL", help="the first feature (default: guessed)")
    table.add_argument("--x2", metavar="COL", help="the second feature, or none (default: guessed)")
    table.add_argument("--label", metavar="COL", help="the class (default: guessed)")
    table.add_argument("--sheet", metavar="NAME", help="a workbook's sheet")
    table.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark")
    table.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row holds names"
    )

    model = parser.add_argument_group("model", "A project brings its own settings as defaults.")
    model.add_argument("--positive", metavar="CLASS", help="default: the last class")
    model.add_argument("--mode", choices=MODES, help="default: binary for 2 classes, else softmax")
    model.add_argument("--degree", type=int, metavar="N", help="1 to 10 (default: 1)")
    model.add_argument("--l2", type=float, metavar="LAMBDA", help="λ = 1/C (default: 0)")
    model.add_argument(
        "--scaling", action=argparse.BooleanOptionalAction, help="standardise (default: on)"
    )
    model.add_argument("--optimizer", choices=list(OPTIMISERS), help=f"default: {optimizer}")
    model.add_argument("--alpha", type=float, metavar="A", help="α for gd (default: automatic)")
    model.add_argument("--steps", type=int, metavar="N", help="the step limit")
    model.add_argument(
        "--start", choices=STARTS, help="θ = 0, or a poor guess (default: zero; guess for a GIF)"
    )
    model.add_argument("--seed", type=int, metavar="N", help="varies the guess (default: 0)")
    model.add_argument("--threshold", type=float, metavar="T", help="in binary mode (default: 0.5)")
    return parser


def load(
    arguments: argparse.Namespace, start: StartName = "zero"
) -> tuple[Project, tables.Imported | None]:
    """The file with the options applied, and for a table the account of its reading.

    `start` is a table's default.
    """
    project, imported = _read(arguments, start)
    changes = {name: getattr(arguments, name) for name in _SETTINGS}
    if arguments.positive is not None:
        changes["positive"] = _find_class(project.document, arguments.positive)
    document = configure(project.document, **{k: v for k, v in changes.items() if v is not None})
    _warn_of_idle_options(arguments, document.settings)
    as_saved = document.trains_like(project.document) and arguments.start is None
    moment = project.moment if as_saved else Moment()
    return replace(project, document=document, moment=moment), imported


def check_output(source: Path, output: Path, suffixes: list[str]) -> None:
    if output.suffix.lower() not in suffixes:
        raise Refusal(f"The name {output.name} must end in one of {', '.join(suffixes)}.")
    if not is_project(source) and output.exists() and source.exists() and output.samefile(source):
        raise Refusal(f"Writing {output.name} would overwrite the table. Choose another name.")


def _read(
    arguments: argparse.Namespace, start: StartName
) -> tuple[Project, tables.Imported | None]:
    path = arguments.file
    if is_project(path):
        if any(getattr(arguments, name) is not None for name in _TABLE_OPTIONS):
            raise Refusal(f"{path.name} is a project, so it has no columns or sheets to choose.")
        return load_project(path), None
    table = tables.read_table(
        path, sheet=arguments.sheet, decimal=arguments.decimal, header=arguments.header
    )
    columns = tables.choose_columns(table, arguments.x1, arguments.x2, arguments.label)
    imported = tables.to_dataset(table, columns)
    document = configure(
        Document.of(imported.dataset), optimizer=arguments.default_optimizer, start=start
    )
    return Project(document), imported


def _warn_of_idle_options(arguments: argparse.Namespace, settings: Settings) -> None:
    optimiser = OPTIMISERS[settings.optimizer]
    if arguments.alpha is not None and not optimiser.uses_alpha:
        warning = f"--alpha has no effect: {optimiser.title} has no α. Add --optimizer gd."
        print(warning, file=sys.stderr)
    for name in ("positive", "threshold"):
        if getattr(arguments, name) is not None and not settings.classifier.two_sided:
            print(f"--{name} has no effect without --mode binary.", file=sys.stderr)


def _find_class(document: Document, wanted: str) -> int:
    """A class by its exact name, or else by any spelling that a table would count as the same."""
    names = {k: document.dataset.class_names[k] for k in document.dataset.present}
    found = [k for k, name in names.items() if name == wanted]
    found = found or [k for k, name in names.items() if identity(name) == identity(wanted)]
    if len(found) != 1:
        listed = ", ".join(names.values())
        raise Refusal(f"There is no class “{wanted}”. The classes are: {listed}.")
    return found[0]
