"""Every command, in one table. Menus, buttons, keys, tooltips and the key list come from it."""

from collections.abc import Callable
from functools import partial
from types import ModuleType

from PySide6.QtGui import QKeySequence

from explorer.document.examples import EXAMPLES
from explorer.ui.dialogs.axes import rename_axes
from explorer.ui.dialogs.blank import blank_screen
from explorer.ui.dialogs.shortcuts import show_shortcuts
from explorer.ui.panels.classes import add_class
from explorer.ui.plots.cost_curve import LOG_COST, LOG_STEPS, is_logarithmic
from explorer.ui.plots.switches import SWITCHES
from explorer.ui.state.pointer import Tool
from explorer.ui.state.state import State
from explorer.ui.views import VIEW_GROUPS, VIEWS
from explorer.ui.window import actions, menus
from explorer.ui.window.main_window import Window

Key = QKeySequence.StandardKey
Command = menus.Command[Window]


def _exporting() -> ModuleType:
    from explorer.ui.filing import exporting  # the first screen needs none of it

    return exporting


def _tool(tool: Tool, key: str, tip: str) -> Command:
    return Command(
        tool.capitalize(),
        lambda w: w.state.pointer.choose_tool(tool),
        (key,),
        tip,
        tool,
        checked=lambda w: w.state.pointer.tool == tool,
    )


def _scheme(scheme: str, text: str) -> Command:
    return Command(
        text, lambda w: w.appearance.choose(scheme), checked=lambda w: w.appearance.scheme == scheme
    )


def _example(name: str) -> Command:
    return Command(EXAMPLES[name].title, lambda w: w.filing.open_example(name))


def _view(name: str) -> Command:
    return Command(
        VIEWS[name].title,
        partial(actions.toggle_view, name),
        ("T",) if name == "table" else (),
        checked=partial(actions.view_is_open, name),
    )


def _option(name: str, text: str, is_on: Callable[[State], bool]) -> Command:
    return Command(
        text,
        lambda w: w.state.set_option(name, not is_on(w.state)),
        checked=lambda w: is_on(w.state),
    )


def _enlarge(text: str, key: str, picture: str, fill: bool) -> Command:
    return Command(
        text,
        lambda w: w.arrangement.enlarge(picture, fill),
        (key,),
        icon="fill" if fill else "swap",
        enabled=lambda w: w.arrangement.can_enlarge(picture),
        checked=lambda w: (w.arrangement.main, w.arrangement.filled) == (picture, fill),
    )


def _of_a_fit(
    text: str, run: Callable[[Window], object], *keys: str, tip: str = "", icon: str = ""
) -> Command:
    return Command(text, run, keys, tip, icon, enabled=lambda w: w.state.frame is not None)


def _has_points(window: Window) -> int:
    return len(window.state.document.dataset)


def _in_a_lesson(window: Window) -> bool:
    return window.parts.lesson.active


def _has_selection(window: Window) -> int:
    return len(window.state.pointer.selection)


COMMANDS: dict[str, Command] = {
    "new": Command("&New", lambda w: w.filing.new(), (Key.New,)),
    "open": Command("&Open…", lambda w: w.open(w.filing.choose_file()), (Key.Open,)),
    "columns": Command("Choose &columns…", lambda w: w.importer.choose_columns()),
    "predict": _of_a_fit("&Predict new rows…", actions.predict_rows),
    "save": Command("&Save", lambda w: w.filing.save(), (Key.Save,)),
    "save_as": Command("Save &as…", lambda w: w.filing.save_as(), (Key.SaveAs, "Ctrl+Shift+S")),
    "quit": Command("&Quit", lambda w: w.close(), (Key.Quit, "Ctrl+Q")),
    "picture": Command(
        "&Picture or GIF…",
        lambda w: _exporting().picture(w.filing, *actions.large_picture(w)),
        ("Ctrl+E",),
    ),
    "script": _of_a_fit("Python &script…", lambda w: _exporting().script(w.filing)),
    "points_csv": Command(
        "P&oints as CSV…", lambda w: _exporting().points(w.filing), enabled=_has_points
    ),
    "weights_csv": _of_a_fit("&Weights as CSV…", lambda w: _exporting().weights(w.filing)),
    "history_csv": _of_a_fit("&History as CSV…", lambda w: _exporting().history(w.filing)),
    "predictions_csv": _of_a_fit(
        "P&redictions as CSV…", lambda w: _exporting().predictions(w.filing)
    ),
    "project_without_table": Command(
        "Project without its &table…", lambda w: _exporting().project_without_table(w.filing)
    ),
    "undo": Command(
        "&Undo",
        lambda w: w.state.undo(),
        (Key.Undo,),
        icon="undo",
        enabled=lambda w: w.state.history.canUndo(),
    ),
    "redo": Command(
        "&Redo",
        lambda w: w.state.redo(),
        (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
        icon="redo",
        enabled=lambda w: w.state.history.canRedo(),
    ),
    "copy_picture": Command(
        "&Copy the picture",
        lambda w: _exporting().copy_picture(w.filing, w.canvas.size()),
        (Key.Copy,),
    ),
    "copy_text": _of_a_fit("Copy the &equation", lambda w: _exporting().copy_equation(w.filing)),
    "copy_latex": _of_a_fit(
        "Copy the equation as &LaTeX", lambda w: _exporting().copy_equation(w.filing, latex=True)
    ),
    "paste": Command("&Paste a table", lambda w: w.importer.paste(), (Key.Paste,)),
    "add": _tool("add", "A", "Left click adds the chosen class, right click the next"),
    "spray": _tool("spray", "S", "Hold or drag to scatter points"),
    "move": _tool("move", "M", "Select points, and drag them or a straight boundary"),
    "erase": _tool("erase", "E", "Drag over points to remove them"),
    "probe": _tool("probe", "P", "Pin a place, or type one, to see its probabilities"),
    "select_all": Command(
        "Select all",
        lambda w: w.state.pointer.select(w.state.document.dataset.numbers),
        (Key.SelectAll,),
        enabled=_has_points,
    ),
    "select_none": Command(
        "Select nothing",
        actions.select_nothing,
        ("Esc",),
        enabled=lambda w: w.arrangement.main == "canvas",  # otherwise Esc is the way back
    ),
    "relabel": Command(
        "Relabel the selection",
        actions.relabel_selection,
        ("L",),
        "Give the selected points the class that is chosen under Classes",
        enabled=_has_selection,
    ),
    "delete": Command(
        "Delete the selection",
        actions.delete_selection,
        (Key.Delete, "Backspace"),
        "",
        "trash",
        _has_selection,
    ),
    "clear": Command("Clear all points", actions.clear_points, enabled=_has_points),
    "add_class": Command("Add a class", lambda w: add_class(w.state)),
    "rename_class": Command(
        "Rename the class", lambda w: w.parts.settings.classes.rename(), ("F2",)
    ),
    "recolour_class": Command("Recolour the class…", lambda w: w.parts.settings.classes.recolour()),
    "remove_class": Command("Remove the class", lambda w: w.parts.settings.classes.remove()),
    "rename_axes": Command("Rename the axes…", lambda w: rename_axes(w, w.state)),
    "zoom_in": Command("Zoom in", lambda w: w.canvas.zoom(1.4), (Key.ZoomIn, "+", "=")),
    "zoom_out": Command("Zoom out", lambda w: w.canvas.zoom(1 / 1.4), (Key.ZoomOut, "-")),
    "fit": Command(
        "Fit to the data", lambda w: w.canvas.look_at(None), ("F", "Ctrl+0"), icon="fit"
    ),
    "system": _scheme("system", "Follow the system's theme"),
    "light": _scheme("light", "Light theme"),
    "dark": _scheme("dark", "Dark theme"),
    "presenter": Command(
        "Presenter mode",
        lambda w: w.appearance.toggle_presenting(),
        ("F5", "Shift+F5"),
        checked=lambda w: w.appearance.presenting,
    ),
    "full_screen": Command(
        "Full screen",
        lambda w: w.toggle_full_screen(),
        ("F11", Key.FullScreen),
        checked=lambda w: w.isFullScreen(),
    ),
    "blank": Command(
        "Blank the screen",
        blank_screen,
        ("B", "."),
        enabled=lambda w: w.appearance.presenting or w.isFullScreen(),
    ),
    "canvas_only": Command(
        "Hide the side panels",
        lambda w: w.arrangement.toggle_sides(),
        ("F6",),
        enabled=lambda w: not w.arrangement.filled,
        checked=lambda w: w.arrangement.sides_hidden,
    ),
    "keep_settings": Command(
        "Keep the settings beside a view",
        lambda w: w.arrangement.toggle_settings(),
        icon="settings",
        checked=lambda w: w.arrangement.keeps_settings,
    ),
    "swap.details": _enlarge("Swap the view with the canvas", "F7", "details", fill=False),
    "fill.details": _enlarge("Fill the window with the view", "F8", "details", fill=True),
    "swap.cost": _enlarge("Swap the cost curve with the canvas", "Shift+F7", "cost", fill=False),
    "fill.cost": _enlarge("Fill the window with the cost curve", "Shift+F8", "cost", fill=True),
    "canvas_back": Command(
        "Back to the canvas",
        lambda w: w.arrangement.restore(),
        ("Esc",),
        enabled=lambda w: w.arrangement.main != "canvas",
    ),
    **{switch.option: _option(switch.option, switch.title, switch.is_on) for switch in SWITCHES},
    "log_cost": _option(LOG_COST, "Logarithmic cost axis", lambda s: is_logarithmic(s, LOG_COST)),
    "log_steps": _option(
        LOG_STEPS, "Logarithmic step axis", lambda s: is_logarithmic(s, LOG_STEPS)
    ),
    "play": _of_a_fit("Play or pause", actions.play_or_pause, "Space", icon="play"),
    "back": _of_a_fit("Step back", partial(actions.step_by, -1), "Left", icon="back"),
    "forward": _of_a_fit("Step", partial(actions.step_by, 1), "Right", icon="forward"),
    "restart": _of_a_fit(
        "Restart",
        lambda w: w.state.restart(),
        "R",
        "Home",
        tip="Restart from the chosen start",
        icon="restart",
    ),
    "end": _of_a_fit(
        "Skip to the end", lambda w: w.state.playback(w.state.player.skip_to_end), "End", icon="end"
    ),
    **{f"example.{name}": _example(name) for name in EXAMPLES},
    **{f"view.{name}": _view(name) for name in VIEWS},
    "recipe": Command("Count, noise and seed…", lambda w: w.filing.choose_example()),
    "next_step": Command(
        "&Next step of the lesson",
        lambda w: w.lessons.forward(w.appearance.presenting),
        ("PgDown", "Down"),
        enabled=_in_a_lesson,
    ),
    "previous_step": Command(
        "&Previous step of the lesson",
        lambda w: w.lessons.back(),
        ("PgUp", "Up"),
        enabled=_in_a_lesson,
    ),
    "clicker_arrows": Command(
        "My clicker sends ← and →",
        lambda w: w.lessons.toggle_arrows(),
        tip="In a lesson, those keys then move between its steps, not the training's",
        checked=lambda w: w.lessons.arrows,
    ),
    "leave_lesson": Command(
        "&Leave the lesson", lambda w: w.filing.bring_back(), enabled=_in_a_lesson
    ),
    "answers_csv": Command("E&xport my answers as CSV…", lambda w: w.lessons.export_answers()),
    "forget_progress": Command("&Forget my answers and progress…", lambda w: w.lessons.forget()),
    "add_step": Command(
        "&Add this set-up as a step…", lambda w: w.lessons.author.add_step(), ("Ctrl+L",)
    ),
    "edit_lesson": Command("&Edit my lesson…", lambda w: w.lessons.author.edit()),
    "give_lesson": Command("&Give my lesson", lambda w: w.lessons.author.give()),
    "edit_other_lesson": Command("Edit another lesson file…", lambda w: w.lessons.author.switch()),
    "shortcuts": Command(
        "Keys and mouse", lambda w: show_shortcuts(w, w.menus.actions.values()), ("F1", "?")
    ),
    "about": Command("About", actions.about),
}

# "-" is a separator, "#" begins a heading, and ">" the name of another menu in this table.
MENUS: dict[str, str] = {
    "&File": "new open >Open_&recent columns predict - save save_as >&Export - quit",
    "&Edit": "undo redo - copy_picture copy_text copy_latex paste - >&Tool >Cl&ass rename_axes - "
    "select_all select_none relabel delete clear",
    "&View": "zoom_in zoom_out fit - >&Show >&Cost_curve >&Look_closer - "
    "swap.details fill.details swap.cost fill.cost canvas_back keep_settings - "
    "system light dark - presenter full_screen blank canvas_only",
    "&Run": "play forward back - restart end",
    "E&xamples": " ".join(f"example.{name}" for name in EXAMPLES) + " - recipe",
    "&Lessons": "- next_step previous_step clicker_arrows leave_lesson - "
    "answers_csv forget_progress - add_step edit_lesson give_lesson edit_other_lesson",
    "&Help": "shortcuts about",
    ">&Export": "picture - script - points_csv weights_csv history_csv predictions_csv - "
    "project_without_table",
    ">&Tool": "add spray move erase probe",
    ">Cl&ass": "add_class rename_class recolour_class remove_class",
    ">&Show": " ".join(switch.option for switch in SWITCHES),
    ">&Cost_curve": "log_cost log_steps",
    ">&Look_closer": " - ".join(
        " ".join(["#" + title.replace(" ", "_"), *(f"view.{name}" for name in views)])
        for title, views in VIEW_GROUPS.items()
    ),
    ">Open_&recent": "",
}


def make_window() -> Window:
    return Window(COMMANDS, MENUS)
