"""Predicts the rows of another file with the finished run, or at a step chosen."""

from dataclasses import replace

from explorer.files import tables
from explorer.files.progress import part
from explorer.files.tables.predicting import Predictions, predict_rows, read_new_rows
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import Refusal
from explorer.model.notation import ending
from explorer.model.run import Run
from explorer.ui.dialogs.columns import without_options
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.filing.filing import TABLE, Filing


def predict(filing: Filing) -> None:
    state = filing.state
    path = filing.choose_source("Predict new rows", "Tables", tables.SUFFIXES)
    if path is None or (frame := state.frame) is None:  # it has played on meanwhile
        return
    player = state.player
    at_the_end = player.race.finished and player.step >= player.race.available
    held = not (player.playing or at_the_end) and frame.outcome is None
    document, start, settled = state.document, player.moment().start, player.settled
    data = frame.dataset if held else document.dataset
    remarks = [f"The predictions are of step {frame.step:,}, where the run stood."] * held

    def finished(progress: Progress) -> Hypothesis:
        run = frame.run
        if not settled or run.outcome is None:
            run = Run(document.problem(), run.start if settled else start)
            run.train(lambda: progress(0.3))
        if run.outcome and run.outcome != "converged":
            remarks.append(f"{ending(run.outcome, run.steps)}.")
        return run.problem.hypothesis(run.at(run.steps)[0])

    def job(progress: Progress) -> Predictions:
        try:
            table = read_new_rows(data, path, progress=part(progress, 0, 0.3))
            hypothesis = frame.hypothesis if held else finished(progress)
            # A new threshold trains nothing, so a run may still have an earlier one.
            hypothesis = replace(hypothesis, threshold=document.settings.threshold)
            return predict_rows(data, hypothesis, table, progress=part(progress, 0.3, 1))
        except Refusal as refusal:
            cause = without_options(str(refusal))
            raise Refusal(f"Cannot predict {path.name}. {cause}") from None

    with refusals_shown(filing.window):
        predictions = run_task(filing.window, f"Predicting {path.name}…", job)
        target = filing.choose_target("Save the predictions", [TABLE], "-predicted", path)
        if target:
            filing.export(target, lambda _: predictions.csv)
            if notes := [*remarks, *map(without_options, predictions.notes)]:
                filing.banner.offer(" ".join(notes), {})
