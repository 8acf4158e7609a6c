"""`explorer.load`: a project as a result."""

from os import PathLike
from pathlib import Path

from explorer.document.dataset import Dataset
from explorer.files.project import load_project
from explorer.model.fit import Result
from explorer.model.run import Run


def load(path: str | PathLike[str]) -> Result:
    """Open a `.logit` project, and train it to the end with its own settings and start."""
    project = load_project(Path(path).expanduser())
    run = Run(project.document.problem(), project.moment.start).train()
    return result_of(run, project.document.dataset)


def result_of(run: Run, dataset: Dataset) -> Result:
    inputs = dataset.inputs
    logged = {index: inputs.names[index] for index in inputs.logged} if inputs else {}
    return Result(run, dataset.class_names, logged=logged)
