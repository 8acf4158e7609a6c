"""The options that the subcommands share, and the project that they describe."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.cli.table_options import CHOOSING, READING, add_table_options, given
from explorer.cli.terminal import status_line
from explorer.document.document import Document, Moment, Project, View
from explorer.document.edits import configure
from explorer.document.rechoosing import with_columns
from explorer.files import tables
from explorer.files.project import is_project, load_project
from explorer.files.tables.labels import identity
from explorer.geometry.slice_options import is_slice_option
from explorer.model.idle import idle_settings
from explorer.model.limits import Refusal
from explorer.model.notation import skipped_text
from explorer.model.run import Run
from explorer.model.setting import Between
from explorer.model.settings import SETTINGS, Settings
from explorer.training.reporting import training_text

_OPTIONS = {name: each for name, each in SETTINGS.items() if each.option}


def parser_for(command: str, description: str, optimizer: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"logit-explorer {command}", description=description)
    parser.set_defaults(default_optimizer=optimizer)
    parser.add_argument("file", type=Path, help="a table or a .logit project")

    add_table_options(parser)

    model = parser.add_argument_group("model", "A project brings its own settings as defaults.")
    for name, described in _OPTIONS.items():
        allowed, default = (
            described.allowed,
            optimizer if name == "optimizer" else described.default,
        )
        how: dict[str, Any] = {"metavar": "CLASS"}
        if isinstance(default, bool):
            how = {"action": argparse.BooleanOptionalAction}
        elif isinstance(allowed, Between):
            how = {
                "type": int if allowed.whole else float,
                "metavar": "N" if allowed.whole else "X",
            }
        elif allowed:
            how = {"choices": list(allowed)}
        stated = "" if default is None or name == "mode" else f" Default: {default}."
        model.add_argument(f"--{name}", help=f"{described.label}. {described.help}{stated}", **how)
    return parser


def load(
    arguments: argparse.Namespace, start: str = "zero"
) -> tuple[Project, tables.Imported | None]:
    """The file with the options applied, and for a table the account of its reading.

    `start` is a table's default.
    """
    with status_line(lambda: "Reading the file"):
        project, imported = read(arguments, start, arguments.default_optimizer)
    changes = {name: getattr(arguments, name) for name in _OPTIONS}
    if arguments.positive is not None:
        changes["positive"] = _find_class(project.document, arguments.positive)
    document = configure(project.document, **{k: v for k, v in changes.items() if v is not None})
    _warn_of_idle_options(arguments, document.settings)
    as_saved = document.trains_like(project.document) and arguments.start is None
    moment = project.moment if as_saved else Moment()
    return replace(project, document=document, moment=moment), imported


def remarks(imported: tables.Imported | None) -> list[str]:
    """What was assumed in reading a table, and which of its rows were skipped."""
    if imported is None:
        return []
    return [*imported.notes, *([skipped_text(imported.skipped)] if len(imported.skipped) else [])]


def train(project: Project) -> Run:
    """To the end, with a line of progress if that is slow."""
    run = None
    with status_line(lambda: training_text(run)):
        run = Run(project.document.problem(), project.moment.start)
        return run.train()


def check_output(source: Path, output: Path, suffixes: list[str]) -> None:
    if output.suffix.lower() not in suffixes:
        raise Refusal(f"The name {output.name} must end in one of {', '.join(suffixes)}.")
    if not is_project(source) and output.exists() and source.exists() and output.samefile(source):
        raise Refusal(f"Writing {output.name} would overwrite the table. Choose another name.")


def read(
    arguments: argparse.Namespace, start: str, optimizer: str
) -> tuple[Project, tables.Imported | None]:
    """The file under the table options alone. `start` and `optimizer` are for a table."""
    if is_project(arguments.file):
        return _read_project(arguments)
    table = tables.read_table(arguments.file, **given(arguments, READING))
    imported = tables.to_dataset(table, tables.choose_columns(table, **given(arguments, CHOOSING)))
    document = configure(Document.of(imported.dataset), optimizer=optimizer, start=start)
    return Project(document), imported


def _read_project(arguments: argparse.Namespace) -> tuple[Project, tables.Imported | None]:
    """Other columns replace the points, as File ▸ Choose columns does."""
    name = arguments.file.name
    if given(arguments, READING):
        raise Refusal(
            f"{name} is a project, so it has no sheet, header or decimal mark to choose, "
            "and no encoding."
        )
    project = load_project(arguments.file)
    data, choices = project.document.dataset, given(arguments, CHOOSING)
    if not choices:
        return project, None
    if data.table is None or data.roles is None:
        raise Refusal(f"{name} is a project without a table, so it has no columns to choose.")
    roles = tables.choose_columns(data.table, before=data.roles, **choices)
    imported = tables.to_dataset(data.table, roles)
    view = View(None, {k: v for k, v in project.view.options.items() if not is_slice_option(k)})
    return Project(with_columns(project.document, imported.dataset), view=view), imported


def _warn_of_idle_options(arguments: argparse.Namespace, settings: Settings) -> None:
    for name, reason in idle_settings(settings).items():
        if getattr(arguments, name) is not None:
            print(f"--{name} has no effect: {reason}", file=sys.stderr)


def _find_class(document: Document, wanted: str) -> int:
    """A class by its exact name, or else by any spelling that a table would count as the same."""
    names = {k: document.dataset.class_names[k] for k in document.dataset.present}
    found = [k for k, name in names.items() if name == wanted]
    found = found or [k for k, name in names.items() if identity(name) == identity(wanted)]
    if len(found) != 1:
        listed = ", ".join(names.values())
        raise Refusal(f"There is no class “{wanted}”. The classes are: {listed}.")
    return found[0]
