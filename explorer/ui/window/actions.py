"""What a command does, where that is more than one call to a part of the window."""

from PySide6.QtCore import QSize

from explorer import __version__
from explorer.document import edits
from explorer.ui.dialogs.messages import tell
from explorer.ui.views import OPEN_VIEW
from explorer.ui.window.main_window import Window


def view_is_open(name: str, window: Window) -> bool:
    return bool(window.state.option(OPEN_VIEW, "") == name)


def toggle_view(name: str, window: Window) -> None:
    """A view that is open but out of sight is uncovered, unless a lesson has hidden it."""
    details = window.parts.details
    closing = view_is_open(name, window) and (details.isVisible() or window.parts.lesson.active)
    window.state.set_option(OPEN_VIEW, "" if closing else name)
    if not closing:
        window.arrangement.uncover_view()
    if (view := details.view) and view.isVisible() and view.focusProxy():
        view.setFocus()


def large_picture(window: Window) -> tuple[str, QSize]:
    """Its name as the subject of an export, and its size."""
    main = window.arrangement.main
    subject = window.state.option(OPEN_VIEW, "") if main == "details" else main
    return subject, getattr(window.parts, main).size()


def select_nothing(window: Window) -> None:
    """It also hands the keys back to the canvas. With nothing to let go, it ends a full screen."""
    pointer = window.state.pointer
    idle = pointer.probe is None and not len(pointer.selection) and window.canvas.hasFocus()
    if idle and window.isFullScreen():
        window.toggle_full_screen()
    pointer.pin(None)
    window.canvas.setFocus()


def delete_selection(window: Window) -> None:
    numbers = window.state.pointer.selection
    window.state.edit("Delete", lambda d: edits.remove_points(d, numbers))


def relabel_selection(window: Window) -> None:
    pointer = window.state.pointer
    window.state.edit(
        "Relabel", lambda d: edits.relabel_points(d, pointer.selection, pointer.label)
    )


def clear_points(window: Window) -> None:
    window.state.edit("Clear", lambda d: edits.remove_points(d, d.dataset.numbers))


def play_or_pause(window: Window) -> None:
    player = window.state.player
    window.state.playback(player.pause if player.playing else player.play)


def step_by(steps: int, window: Window) -> None:
    window.state.playback(window.state.player.step_by, steps)


def predict_rows(window: Window) -> None:
    from explorer.ui.filing.predicting import predict  # the readers are slow to load

    predict(window.filing)


def about(window: Window) -> None:
    tell(window, f"Logit Explorer {__version__}\n\nSee logistic regression happen.")
