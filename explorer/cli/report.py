"""What `fit` prints: the facts, as JSON gives them, and the same facts for a reader."""

import math
from collections.abc import Sequence
from typing import Any

from explorer.cli.terminal import escaped
from explorer.document.dataset import Dataset
from explorer.files.tables import Imported
from explorer.model.diagnoses import diagnose
from explorer.model.fit import Result
from explorer.model.modes import MODES
from explorer.model.notation import ending, skipped_text
from explorer.model.numerals import cost_text, counted, percent
from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import SETTINGS


def facts(
    result: Result, dataset: Dataset, imported: Imported | None, places: list[list[float]]
) -> dict[str, Any]:
    """The object that `--json` prints. docs/command.md describes its keys."""
    run, problem = result.run, result.run.problem
    settings = problem.settings
    x1, x2 = (*dataset.axis_names, None)[:2]
    skipped = [int(line) for line in imported.skipped] if imported else []
    diagnoses = diagnose(run)
    held_out = None
    if problem.test:
        held_out = {
            "points": problem.test.m,
            "cost": problem.test(result.hypothesis.theta)[0],
            "accuracy": float(result.right[problem.held_out].mean()),
        }
    return {
        "points": len(dataset),
        "skipped_rows": len(skipped),
        "skipped_lines": skipped,
        "notes": list(imported.notes) if imported else [],
        "columns": {"x1": x1, "x2": x2, "label": dataset.label_name},
        "classes": result.classes,
        "class_counts": [dataset.class_counts[k] for k in problem.classes],
        **{name: getattr(settings, name) for name, each in SETTINGS.items() if each.option},
        "positive": result.positive,
        "alpha": None if math.isnan(run.alpha) else run.alpha,
        "terms": result.terms,
        "theta": result.theta.tolist(),
        "cost": result.cost,
        "accuracy": result.accuracy,
        "held_out": held_out,
        "steps": result.steps,
        "outcome": result.outcome,
        "diagnoses": [diagnosis.code for diagnosis in diagnoses],
        "advice": [f"{each.message} Fix: {each.fix.title}." for each in diagnoses],
        "prediction_points": places,
        "prediction_classes": result.outputs,
        "predictions": result.predict_proba(places).tolist() if places else [],
    }


def as_text(found: dict[str, Any]) -> str:
    sections = [_aligned(_summary(found)), _aligned(_weights(found), right=True)]
    if found["outcome"] == "separable":
        sections.append("No finite optimum exists, so θ depends on the optimiser and the start.")
    if found["predictions"]:
        rows = [["Point", *(f"P({name})" for name in found["prediction_classes"])]]
        for place, chances in zip(found["prediction_points"], found["predictions"], strict=True):
            rows.append([", ".join(f"{x:.15g}" for x in place), *(f"{p:.6g}" for p in chances)])
        sections.append(_aligned(rows, right=True))
    if found["diagnoses"]:
        sections.append(_aligned(list(zip(found["diagnoses"], found["advice"], strict=True))))
    return "\n\n".join(sections)


def _summary(found: dict[str, Any]) -> list[list[str]]:
    columns = ", ".join(f"{role} = {name}" for role, name in found["columns"].items() if name)
    classes = zip(found["classes"], found["class_counts"], strict=True)
    model = [MODES[found["mode"]].title, f"degree {found['degree']}", f"λ = {found['l2']:g}"]
    model.append(f"scaling {'on' if found['scaling'] else 'off'}")
    if found["positive"] is not None:
        others = " against all the others" if len(found["classes"]) > 2 else ""
        model.append(f"positive class {found['positive']}{others}")
    alpha = "" if found["alpha"] is None else f", α = {found['alpha']:.6g}"
    start = ", from a poor guess" * (found["start"] == "guess")
    held_out = found["held_out"]
    trained = found["points"] - (held_out["points"] if held_out else 0)

    rows = [["Data", f"{counted(found['points'], 'point')}; {columns}"]]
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
    if held_out:
        right = _right(held_out["accuracy"], held_out["points"])
        rows.append(["Held out", f"cost {cost_text(held_out['cost'])}, right {right}"])
    return rows


def _weights(found: dict[str, Any]) -> list[list[str]]:
    heads = ["θ"] if MODES[found["mode"]].two_sided else [f"θ({name})" for name in found["classes"]]
    by_term = zip(found["terms"], *found["theta"], strict=True)
    return [["Term", *heads], *([term, *(f"{w:.7g}" for w in row)] for term, *row in by_term)]


def _right(accuracy: float, points: int) -> str:
    return f"{round(accuracy * points):,} of {points:,} ({percent(accuracy)})"


def _aligned(rows: Sequence[Sequence[str]], right: bool = False) -> str:
    rows = [[escaped(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right and i else cell.ljust(width)
            for i, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
