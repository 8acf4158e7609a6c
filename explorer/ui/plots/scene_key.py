"""What the key above the canvas says."""

from explorer.geometry.cloud import Cloud
from explorer.geometry.slice_options import held_phrases
from explorer.model.notation import output_names
from explorer.ui.plots import switches
from explorer.ui.plots.curves import level_entries
from explorer.ui.plots.gradient import gradient_entries
from explorer.ui.plots.legend import Entry, run_entries
from explorer.ui.plots.markers import added_mark, marker_of, ring
from explorer.ui.plots.probability import contour_title
from explorer.ui.plots.stacks import stack_entries
from explorer.ui.plots.uncertainty import Uncertainty
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.view import DetailView


def key_entries(
    state: State, cloud: Cloud, uncertainty: Uncertainty, overlay: DetailView | None, exported: bool
) -> list[Entry]:
    """The most needed come first, since the last may not fit."""
    look, data, frame = theme.current(), state.document.dataset, state.frame
    entries = [Entry(data.classes[k].name, marker_of(data.classes[k], 9)) for k in data.present]
    entries += level_entries(state.slice, look)
    notes = [Entry("added", added_mark(2))] if data.added else []
    notes += stack_entries(cloud, look)
    held = [Entry("faint: off the slice")] * bool(state.slice.held)
    if exported and held:  # in the window, the sliders say so
        held += map(Entry, held_phrases(state.slice, data))
    if frame is None:
        return entries + notes + held
    dense, hypothesis = cloud.dense, frame.hypothesis
    if switches.RINGS.is_on(state):
        if dense:
            notes.insert(0, Entry(f"{'lighter' if look.dark else 'darker'} dots: wrong"))
        if not dense or cloud.rare.any():
            notes.insert(0, Entry("wrong", ring(10, look.ink)))
    if exported and hypothesis.mode.two_sided and hypothesis.threshold != 0.5:
        notes.append(Entry(f"threshold {hypothesis.threshold:g}", look.ink))
    notes += uncertainty.legend()
    if frame.problem.test and not (dense and held):
        notes.append(Entry(f"{'faint' if dense else 'hollow'}: held out"))
    if switches.has_contours(state):
        notes.append(Entry(contour_title(hypothesis, frame.dataset), look.muted, dashed=True))
    if hypothesis.mode.two_sided and len(frame.problem.classes) > 2:
        positive = output_names(hypothesis.outputs, frame.dataset.class_names)[1]
        entries.insert(0, Entry(f"{positive} against all the others:"))
    notes += gradient_entries(frame, switches.PULLS.is_on(state))
    if overlay:
        notes += overlay.canvas_legend(frame)
    notes = run_entries(frame) + notes
    entries = entries + notes if len(entries) < 7 else notes + entries
    begun = frame.step or frame.run.continued  # or the key would blink at each edit
    trailing = begun and not (frame.rivals or state.slice.has_categories)
    if switches.TRAIL.is_on(state) and trailing:
        entries.append(Entry("earlier steps", theme.mixed(look.paper, look.ink, 0.25)))
    return entries + held
