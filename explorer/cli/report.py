"""What `fit` prints: the facts, as JSON gives them, and the same facts for a reader."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.cli.terminal import escaped
from explorer.document.dataset import Dataset
from explorer.files.tables import Imported
from explorer.files.wording import listed
from explorer.model.analysis import metrics
from explorer.model.analysis.text_tables import aligned
from explorer.model.diagnoses import diagnose
from explorer.model.fit import Result
from explorer.model.modes import MODES
from explorer.model.notation import ending, skipped_text
from explorer.model.numerals import cost_text, counted, percent
from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import SETTINGS

# The report words these settings itself. Any other is listed where it is not at its default.
_NAMED = {"mode", "degree", "l2", "scaling", "optimizer", "alpha", "start", "steps"}


def facts(
    result: Result, dataset: Dataset, imported: Imported | None, places: list[list[Any]]
) -> dict[str, Any]:
    """The object that `--json` prints. docs/command.md describes its keys."""
    run, problem = result.run, result.run.problem
    settings = problem.settings
    skipped = [int(line) for line in imported.skipped] if imported else []
    diagnoses = diagnose(run)
    held_out = None
    if problem.test:
        held_out = {
            "points": problem.test.m,
            "cost": problem.test(result.hypothesis.theta)[0],
            "accuracy": problem.count(result.right)[1] / problem.test.m,
        }
    return {
        "points": sum(dataset.class_counts),
        "rows": len(np.unique(dataset.row_numbers)) if dataset.per_row > 1 else len(dataset),
        "skipped_rows": len(skipped),
        "skipped_lines": skipped,
        "notes": list(imported.notes) if imported else [],
        **_columns(dataset),
        "classes": result.classes,
        "class_counts": [dataset.class_counts[k] for k in problem.classes],
        **{name: getattr(settings, name) for name, each in SETTINGS.items() if each.option},
        "positive": result.positive,
        "alpha": None if math.isnan(run.alpha) else run.alpha,
        "terms": result.terms,
        "term_names": result.term_names,
        "theta": result.theta.tolist(),
        "cost": result.cost,
        "accuracy": result.accuracy,
        **_decisions(result),
        "summary": result.summary and result.summary.as_dict(),
        "held_out": held_out,
        "steps": result.steps,
        "outcome": result.outcome,
        "diagnoses": [diagnosis.code for diagnosis in diagnoses],
        "advice": [f"{each.message} Fix: {each.fix.title}." for each in diagnoses],
        "prediction_points": places,
        "prediction_classes": result.outputs,
        "predictions": result.predict_proba(places).tolist() if places else [],
    }


def _columns(dataset: Dataset) -> dict[str, Any]:
    """Which columns were used for what, and which were not."""
    x1, x2 = (*dataset.axis_names, None)[:2]
    names = {"x1": x1, "x2": x2, "label": dataset.label_name}
    table, roles = dataset.table, dataset.roles
    numbers: dict[str, int] = {}
    unused = []
    if table and roles:
        numbers = {f"x{i}": k + 1 for i, k in enumerate(roles.features, 1)}
        numbers["label"] = roles.label + 1
        for role, k in {"count": roles.count, "trials": roles.trials}.items():
            if k is not None:
                names[role], numbers[role] = table.names[k], k + 1
        unused = [name for k, name in enumerate(table.names) if k not in roles.used]
    names |= {f"x{i}": name for i, name in enumerate(dataset.axis_names[2:], 3)}
    return {
        "columns": dict(sorted(names.items(), key=lambda item: not item[0].startswith("x"))),
        "column_numbers": numbers,
        "has_header": table.has_header if table and roles else None,
        "unused_columns": unused,
        "references": {p.name: p.levels[p.reference] for p in dataset.predictors if p.levels},
        "encoding": table.reading.encoding if table else None,
    }


def _decisions(result: Result) -> dict[str, Any]:
    """The confusion matrix, in the order of the outputs, and the ROC area, both in training."""
    problem, hypothesis = result.run.problem, result.hypothesis
    rows, counts = metrics.scored_points(problem, held_out=False)
    scores, truth = hypothesis.theta @ problem.objective.features, problem.truth[rows]
    order = np.argsort(hypothesis.outputs)
    confusion = metrics.confusion_matrix(truth, hypothesis.decide(scores), len(order), counts)
    roc = metrics.roc(scores[0], truth == 1, counts) if hypothesis.mode.two_sided else None
    return {"confusion": confusion[order][:, order].tolist(), "auc": roc and roc.area}


def as_text(found: dict[str, Any], result: Result) -> str:
    summary, at_optimum = result.summary, found["outcome"] == "converged"
    sections = [_aligned(_overview(found)), _aligned(_confusion(found), right=True)]
    if not (summary and summary.coefficients and at_optimum):  # whose table has θ too
        sections.append(_aligned(_weights(found), right=True))
    if summary:
        if not at_optimum:
            sections.append("The summary is of the optimum, which this run did not reach.")
        sections += [_aligned(table, right=True) for table in summary.tables()]
    if found["outcome"] == "separable":
        sections.append("No finite optimum exists, so θ depends on the optimiser and the start.")
    elif result.why_no_summary:
        sections.append(f"No summary. {result.why_no_summary}")
    if found["predictions"]:
        rows = [["Point", *(f"P({name})" for name in found["prediction_classes"])]]
        for place, chances in zip(found["prediction_points"], found["predictions"], strict=True):
            values = (x if isinstance(x, str) else f"{x:.15g}" for x in place)
            rows.append([", ".join(values), *(f"{p:.6g}" for p in chances)])
        sections.append(_aligned(rows, right=True))
    if found["diagnoses"]:
        sections.append(_aligned(list(zip(found["diagnoses"], found["advice"], strict=True))))
    return "\n\n".join(sections)


def _overview(found: dict[str, Any]) -> list[list[str]]:
    names = found["columns"]
    if found["has_header"] is False:
        names = {role: f"column {number}" for role, number in found["column_numbers"].items()}
    columns = ", ".join(f"{role} = {name}" for role, name in names.items() if name)
    classes = zip(found["classes"], found["class_counts"], strict=True)
    model = [MODES[found["mode"]].title, f"degree {found['degree']}", f"λ = {found['l2']:g}"]
    model.append(f"scaling {'on' if found['scaling'] else 'off'}")
    model += [
        each.phrase(found[name])
        for name, each in SETTINGS.items()
        if each.option and each.phrase and name not in _NAMED and found[name] != each.default
    ]
    if found["positive"] is not None:
        others = " against all the others" if len(found["classes"]) > 2 else ""
        model.append(f"positive class {found['positive']}{others}")
        model.append(f"threshold {found['threshold']:.15g}")
    alpha = "" if found["alpha"] is None else f", α = {found['alpha']:.6g}"
    start = ", from a poor guess" * (found["start"] == "guess")
    held_out = found["held_out"]
    trained = found["points"] - (held_out["points"] if held_out else 0)

    size = counted(found["points"], "point")
    if found["rows"] != found["points"]:
        size += f" in {counted(found['rows'], 'row')}"
    rows = [["Data", f"{size}; {columns}"]]
    if found["unused_columns"]:
        rows.append(["Left out", listed(found["unused_columns"], most=20)])
    if found["references"]:
        rows.append(["Reference", ", ".join(map(" = ".join, found["references"].items()))])
    if found["encoding"]:
        rows.append(["Encoding", f"{found['encoding']}; --encoding chooses another"])
    if found["skipped_lines"]:
        rows.append(["Note", skipped_text(found["skipped_lines"], 20)])
    rows += [["Note", note] for note in found["notes"]]
    rows += [
        ["Classes", ", ".join(f"{name} ({count:,})" for name, count in classes)],
        ["Model", ", ".join(model)],
        ["Optimiser", OPTIMISERS[found["optimizer"]].title + alpha + start],
        ["Outcome", ending(found["outcome"], found["steps"])],
        ["Cost J", cost_text(found["cost"])],
        ["Right", _right(found["accuracy"], trained)],
    ]
    if found["auc"] is not None:
        rows.append(["ROC area", f"{found['auc']:.6g}"])
    if held_out:
        right = _right(held_out["accuracy"], held_out["points"])
        rows.append(["Held out", f"cost {cost_text(held_out['cost'])}, right {right}"])
    return rows


def _weights(found: dict[str, Any]) -> list[list[str]]:
    heads = ["θ"] if MODES[found["mode"]].two_sided else [f"θ({name})" for name in found["classes"]]
    by_term = zip(found["term_names"], *found["theta"], strict=True)
    return [["Term", *heads], *([term, *(f"{w:.7g}" for w in row)] for term, *row in by_term)]


def _confusion(found: dict[str, Any]) -> list[list[str]]:
    names = found["prediction_classes"]
    lines = zip(names, found["confusion"], strict=True)
    counts = ([name, *(f"{n:,}" for n in line)] for name, line in lines)
    return [["True / predicted", *names], *counts]


def _right(accuracy: float, points: int) -> str:
    return f"{round(accuracy * points):,} of {points:,} ({percent(accuracy)})"


def _aligned(rows: Sequence[Sequence[str]], right: bool = False) -> str:
    return aligned([[escaped(cell) for cell in row] for row in rows], right)
