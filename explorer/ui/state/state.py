"""The window's one truth: the document, its undo history, and its training."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from explorer.document import edits
from explorer.document.change import Change
from explorer.document.document import Document, Moment, Option, Project, View
from explorer.geometry.slice import Slice
from explorer.geometry.slice_options import is_slice_option, options_of, slice_after, slice_of
from explorer.model.arrays import Floats
from explorer.model.limits import Refusal
from explorer.model.settings import SETTINGS
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.training.player import Playback, Player
from explorer.training.priority import taking_priority
from explorer.ui.state.clock import Clock
from explorer.ui.state.pointer import Pointer

Edit = Callable[[Document], Document]


class _Side(NamedTuple):
    """Where the run stood on one side of an undo step, and whether it was still on its way."""

    moment: Moment
    playing: bool

    @classmethod
    def of(cls, player: Player) -> "_Side":
        return cls(player.moment(), player.playing)


@dataclass
class _Gesture:
    text: str
    drag: object
    before: Document
    side: _Side
    retrained: bool = False


class State(QObject):
    """Gesture → edit → new document → run → frame → views.

    opened       another project has replaced this one; `generation` counts them
    glided       the picture has moved, whether or not there is a new frame
    sliced       the canvas has other axes, or holds a predictor at another value
    released     the gesture in progress is over, perhaps because something else interrupted it
    restored     a step has been undone or redone
    noticed      a sentence for the user
    """

    opened = Signal()
    document_changed = Signal()
    frame_changed = Signal()
    glided = Signal()
    options_changed = Signal()
    sliced = Signal()
    released = Signal()
    restored = Signal()
    noticed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document.blank()
        self.slice = slice_of({}, self.document.dataset)
        self.sliding = False  # a held value is being dragged, so pictures may be rough
        self.frame: Frame | None = None
        self.glide: Glide | None = None
        self.options: dict[str, Option] = {}
        self.bounds: tuple[float, float, float, float] | None = None
        self.generation = 0
        self.history = QUndoGroup(self)
        self.steps = QUndoStack(self.history)
        self.steps.setActive()
        self.pointer = Pointer(self.document, self)
        self.clock = Clock(self.document, self)
        self.player = self.clock.player
        self.clock.beat.connect(self._take_frame)
        self._gesture: _Gesture | None = None
        self._rival_failures: list[str] = []

    def open(self, project: Project, steps: QUndoStack | None = None) -> None:
        """`steps` is the undo history that the project had."""
        self.release()
        if steps:
            self.steps.deleteLater()
            self.steps = steps
            steps.setActive()
        else:
            self.steps.clear()
        self.generation, self.sliding = self.generation + 1, False
        options, self.bounds = project.view.options, project.view.bounds
        self.options = {name: options[name] for name in options if not is_slice_option(name)}
        self.pointer.reset()
        self.player.open(project.document, project.moment)
        self._show(project.document, slice_of(options, project.document.dataset))
        self.opened.emit()
        self.options_changed.emit()

    def set_aside(self) -> tuple[Project, QUndoStack]:
        """The project and its undo history, which `open` takes back. Open another one next."""
        self.release()
        kept, self.steps = self.steps, QUndoStack(self.history)
        self.steps.setActive()
        return self.project(), kept

    def close(self) -> None:
        """Stop for good, and wait for every thread."""
        self.history.blockSignals(True)  # its stacks clear themselves when they are destroyed
        self.clock.close()

    def preview(self, document: Document) -> None:
        """Show a document's points without training on them."""
        self.generation, self.bounds = self.generation + 1, None
        self._show(document, slice_of({}, document.dataset))

    def project(self) -> Project:
        view = View(self.bounds, self.options | options_of(self.slice))
        return Project(self.document, self.player.moment(), view)

    def show_axes(self, axes: tuple[int, ...]) -> None:
        """Put one or two predictors on the canvas, and show all their points."""
        self.show_slice(self.slice.turned(axes, self.document.dataset.points))

    def hold(self, values: Mapping[int, float]) -> None:
        """Move the slice to these values of some predictors."""
        self.show_slice(self.slice.holding(values))

    def let_slice_rest(self) -> None:
        self.sliding = False
        self.sliced.emit()

    def hold_at(self, row: int) -> None:
        """Move the slice through one of the points."""
        self.hold(dict(enumerate(self.document.dataset.points[row].tolist())))

    def show_slice(self, shown: Slice) -> None:
        before = self.slice
        self._take_slice(shown)
        if self.slice == before:
            return
        if self.slice.axes != before.axes:
            self.release()
            self.bounds = None
        if (probe := self.pointer.probe) is not None:
            self.pointer.probe = self.slice.points_at(probe[None, self.slice.axes])[0]
        with taking_priority():
            self.sliced.emit()

    @taking_priority()
    def edit(self, text: str, edit: Edit, *, drag: object = None, carry_on: bool = False) -> None:
        """Make one undo step. Edits with one `drag`, its maker, join until `release`."""
        gesture = self._begin(text, drag)
        before = self.document
        try:
            after = edit(before)
        except Refusal as refusal:
            after = before
            self.noticed.emit(str(refusal))
            self.document_changed.emit()  # so that a control goes back to the value in force
        if after is not before:
            self._train(before, after, gesture, carry_on)
            self._show(after)
            if after.settings.mode != before.settings.mode and after.dataset is not before.dataset:
                self.noticed.emit(
                    f"With {len(after.dataset.present)} classes, the mode is now "
                    f"{after.settings.mode}."
                )
        if drag is None:
            self.release()

    def configure(self, text: str = "", /, *, drag: object = None, **changes: Any) -> None:
        """The undo step has the first setting's label, unless it is given a `text`."""
        text = text or SETTINGS[next(iter(changes))].label
        self.edit(text, lambda document: edits.configure(document, **changes), drag=drag)

    def start_from(
        self,
        text: str,
        theta: Floats,
        *,
        drag: object = None,
        play: bool = False,
        edit: Edit = lambda same: same,
    ) -> None:
        """Hold a new run at this θ, in the frame's coordinates, which `edit` must not change."""
        frame = self.frame
        if (
            frame is None
            or theta.shape != frame.hypothesis.theta.shape
            or not self.player.frame_fits()
        ):
            return
        self._begin(text, drag).retrained = True
        document = edits.configure(edit(self.document), descent="")
        self.player.load(document, Moment(theta), by_hand=drag is not None)
        if play:
            self.player.play()
        self._show(document)
        if drag is None:
            self.release()

    def release(self) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is None:
            return
        if gesture.retrained:
            self.player.let_go()
        if gesture.retrained or gesture.before is not self.document:
            self.steps.push(_Step(self, gesture))
        self.released.emit()

    def undo(self) -> None:
        self.release()
        self.history.undo()

    def redo(self) -> None:
        self.release()
        self.history.redo()

    @taking_priority()
    def restore(self, document: Document, side: _Side | None) -> None:
        """Go to a document from the undo history, and to its moment if it was trained anew."""
        if side is None:
            self.player.restyle(document)
        else:
            self.player.load(document, side.moment)
            if side.playing and self.player.playback is Playback.WAITING:
                self.player.play()
        self.restored.emit()
        self._show(document)

    def restart(self) -> None:
        self.release()
        self.player.load(self.document, Moment())
        self.clock.start()

    def playback(self, command: Callable[..., None], *arguments: float) -> None:
        """Give the player a command, and show its effect."""
        command(*arguments)
        self.clock.start()

    def option(self, name: str, default: Any) -> Any:
        """A plot's saved choice. One of the wrong type, from an edited file, gives the default."""
        value = self.options.get(name)
        return value if type(value) is type(default) else default

    def set_option(self, name: str, value: Option) -> None:
        if is_slice_option(name):
            self.show_slice(slice_of(options_of(self.slice) | {name: value}, self.document.dataset))
        elif self.options.get(name) != value:
            self.options[name] = value
            with taking_priority():
                self.options_changed.emit()

    def _begin(self, text: str, drag: object) -> _Gesture:
        if self._gesture and (drag is None or drag is not self._gesture.drag):
            self.release()
        self._gesture = self._gesture or _Gesture(text, drag, self.document, _Side.of(self.player))
        return self._gesture

    def _train(self, before: Document, after: Document, gesture: _Gesture, carry_on: bool) -> None:
        if after.trains_like(before):
            self.player.restyle(after)
            return
        dragging = gesture.drag is not None
        hurried = Playback.FOLLOWING if dragging else Playback.CATCHING_UP
        if replace(after, rivals=before.rivals).trains_like(before):
            self.player.load(after, self.player.moment())  # only the rivals changed
        elif after.carries_on_from(before) or (carry_on and not after.rivals):
            self.player.carry_on(after, hurried, segment=not gesture.retrained)
        else:
            edited = dragging or after.dataset is not before.dataset
            self.player.load(after, Moment(), hurried if edited else Playback.PLAYING)
        gesture.retrained = True

    def _take_slice(self, shown: Slice) -> None:
        overlaid = shown.can_overlay and self.document.settings.classifier.two_sided
        self.slice = self.player.slice = replace(shown, overlaid=overlaid)

    def _slice_for(self, document: Document) -> Slice:
        """The present one, as far as it suits that document's columns."""
        old, new = self.document.dataset, document.dataset
        if new.predictors == old.predictors:
            return self.slice
        if new.points is old.points and new.coding.variables == old.coding.variables:
            return replace(self.slice, predictors=new.predictors)
        shown = slice_after(self.slice, old, new)
        if shown.axes != self.slice.axes or shown.levels != self.slice.levels:
            self.bounds = None
        return shown

    def _show(self, document: Document, shown: Slice | None = None) -> None:
        shown, self.document = shown or self._slice_for(document), document
        self._take_slice(shown)
        changed = self.frame is not self.player.frame
        self.frame, self.glide = self.player.frame, self.player.glide
        self.pointer.follow(document)
        self.document_changed.emit()
        if changed:
            self.frame_changed.emit()
        self.clock.start()

    def _take_frame(self) -> None:
        frame, glide = self.frame, self.glide
        self.frame, self.glide = self.player.frame, self.player.glide
        if self.frame is not frame:
            self.frame_changed.emit()
        if self.glide is not glide:
            self.glided.emit()
        race, known = self.player.race, self._rival_failures
        if not race.building:
            self._rival_failures = race.rival_failures
            if self._rival_failures not in (known, []):
                self.noticed.emit(f"A pinned run is left out. {self._rival_failures[0]}")


class _Step(QUndoCommand):
    """One gesture, with the boundary that was on show on either side of it."""

    def __init__(self, state: State, gesture: _Gesture) -> None:
        super().__init__(gesture.text)
        self._state = state
        self._forward, self._backward = Change.between(gesture.before, state.document)
        self._other_side = gesture.side if gesture.retrained else None
        self._done = True

    def undo(self) -> None:
        self._cross(self._backward)

    def redo(self) -> None:
        if not self._done:  # pushing a command calls redo
            self._cross(self._forward)

    def _cross(self, change: Change) -> None:
        state, side = self._state, self._other_side
        self._other_side = side and _Side.of(state.player)
        self._done = change is self._forward
        state.restore(change.apply(state.document), side)
