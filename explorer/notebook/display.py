"""A result as a notebook shows it: its picture and its tables."""

import base64
import tempfile
from collections.abc import Sequence
from html import escape
from pathlib import Path

from explorer.document.document import Document, Moment, Project
from explorer.files.project import encode_project
from explorer.model.fit import Result
from explorer.model.notation import ending
from explorer.model.numerals import cost_text, number, percent
from explorer.notebook import process
from explorer.notebook.arguments import dataset_of

_WIDTH, _HEIGHT = 560, 420


def result_html(result: Result, names: Sequence[object]) -> str:
    """`names` holds the label of each class index."""
    facts = [
        ending(result.outcome, result.steps),
        f"J = {cost_text(result.cost)}",
        f"{percent(result.accuracy)} right",
    ]
    parts = [f"<p><b>{escape(' · '.join(facts))}</b></p>", _picture(result, list(names))]
    return f"<div>{''.join([*parts, *map(_table, _tables(result, names))])}</div>"


def _tables(result: Result, names: Sequence[object]) -> list[list[list[str]]]:
    """The summary is of the optimum, so it stands for the result's θ only if the run got there."""
    header = ["term", *(f"θ for {names[k]}" for k in result.hypothesis.row_classes)]
    rows = zip(result.term_names, result.theta.T, strict=True)
    weights = [header, *([term, *(number(w, 7) for w in row)] for term, row in rows)]
    summary = result.summary if result.outcome == "converged" else None
    if summary is None:
        return [weights]
    return [weights] * (summary.standard_errors is None) + summary.tables(number)


def _table(rows: Sequence[Sequence[str]]) -> str:
    # The classes keep a notebook from setting text between two $ as mathematics.
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for row, tag in zip(rows, ["th", *["td"] * len(rows)], strict=False)
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'


def _picture(result: Result, names: list[object]) -> str:
    """Drawn by `render`, in another process. If that fails, the reason stands in its place."""
    problem = result.run.problem
    document = Document(dataset_of(problem.sample, names), problem.settings)
    moment = Moment(result.run.start, result.steps, result.hypothesis.theta)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as errors:
        source, picture = Path(folder, "result.logit"), Path(folder, "result.png")
        source.write_bytes(encode_project(Project(document, moment)))
        size = f"{2 * _WIDTH}x{2 * _HEIGHT}"
        with process.start(
            ["render", str(source), "-o", str(picture), "--size", size], errors
        ) as child:
            try:
                child.communicate()
            finally:
                child.kill()
        if not picture.exists():
            return f"<p>There is no picture. {escape(process.last_words(errors))}</p>"
        encoded = base64.b64encode(picture.read_bytes()).decode()
    return (
        f'<img src="data:image/png;base64,{encoded}" width="{_WIDTH}" '
        'alt="The points and the decision boundary">'
    )
