"""Pairs of columns, ranked by cross-validated cost, as small pictures to click."""

import time
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtGui import QHideEvent

from explorer.document.rechoosing import with_columns
from explorer.document.table import Roles, Table
from explorer.files.tables import to_dataset
from explorer.files.tables.ranking import Ranking, columns_in_model, pair_settings, rank_pairs
from explorer.files.wording import listed, quoted
from explorer.model.analysis.pairs import Pair
from explorer.model.numerals import counted
from explorer.model.pausing import pausing
from explorer.training.frame import Frame
from explorer.ui.dialogs.columns import import_summary
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.views.pair_tiles import MOST_TILES, ClassKey, Tiles
from explorer.ui.views.validation import too_few_points, training_points
from explorer.ui.views.view import DetailView, Obstacle
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.layout import refill, row

# Pictures that changed places any more often could not be clicked.
_SECONDS_BETWEEN = 0.4
_UNDO = "Undo brings back the other columns, and any points that you had added or moved."


class PairsView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.tiles, self.note = Tiles(self._show), label(role="note", wrap=True)
        self.stop = button("Stop", "Stop ranking, or start again", self._stop_or_start)
        self.ranking: Ranking | None = None
        self._arriving: Deferred[Ranking] = Deferred(self, state, self.refresh)
        self._key: object = None
        self._columns: object = None
        self._stopped = False
        footer = row()
        refill(footer, {self.note: 1, self.control(self.stop): 0})
        self.key = ClassKey()
        self.lay_out(self.key, self.tiles, footer)
        self.key.hide()

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if few := too_few_points(frame):
            return few
        ranking = self._rank(frame)
        if ranking and ranking.finished and not ranking.pairs:
            return Obstacle("There are no two usable columns to pair.")
        return None

    def show_frame(self, frame: Frame) -> None:
        ranking, columns = self.ranking, columns_in_model(frame.dataset)
        current = {columns[i] for i in self.state.slice.axes if i < len(columns)}
        self.tiles.show_pairs(ranking.pairs if ranking else (), frame.dataset.classes, current)
        self.key.show_classes([frame.dataset.classes[k] for k in frame.problem.classes])
        arrived = self._arriving.value
        self.stop.setVisible(not (arrived and arrived.finished))
        self.stop.setText("Start again" if self._stopped else "Stop")
        self.note.setText(self._summary(frame.problem.settings.degree))

    def hide_controls(self) -> None:
        super().hide_controls()
        self.tiles.whole_only = True
        self.key.show()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._key = self._columns = self.ranking = None

    def _rank(self, frame: Frame) -> Ranking | None:
        """The pictures of the same columns stay until new ones come, so a click moves none."""
        data, problem = frame.dataset, frame.problem
        key = self.state.generation, pair_settings(problem.settings), training_points(frame)
        source = (data.table, data.roles.label) if data.roles else data.predictors
        if (columns := (self.state.generation, source, data.class_names)) != self._columns:
            self._columns, self.ranking = columns, None
        if key != self._key:
            self._key, self._stopped = key, False
        patience = 5 * _SECONDS_BETWEEN if self.ranking else 0

        def job() -> Iterator[Ranking]:
            due = time.perf_counter() + patience
            with pausing(self._arriving.pause):
                for ranking in rank_pairs(data, problem):
                    if ranking.finished or time.perf_counter() >= due:
                        yield ranking
                        due = time.perf_counter() + _SECONDS_BETWEEN

        if not self._stopped:
            self.ranking = self._arriving.get(key, job, family=key) or self.ranking
        return self.ranking

    def _summary(self, degree: int) -> str:
        ranking = self.ranking
        if ranking is None or not (self._stopped or self._arriving.value):
            return "Stopped." if self._stopped else "Ranking the pairs…"
        if ranking.finished:
            words = f"{counted(len(ranking.pairs), 'pair')} by cross-validated cost"
            words += (
                f" at degree {degree}, the best {MOST_TILES} shown."
                if len(ranking.pairs) > MOST_TILES
                else f" at degree {degree}."
            )
        else:
            words = f"{'Stopped after' if self._stopped else 'Tried'} {ranking.tried} of "
            words += f"{ranking.total} pairs."
        if ranking.paired < ranking.usable:
            words += f" Of {ranking.usable:,} columns, the {ranking.paired} that say most alone."
        if ranking.doubted:
            names = listed([*map(quoted, ranking.doubted)], 2)
            words += f" Left out, as a value may mean “missing”: {names}."
        if ranking.size < ranking.m:
            words += f" On a sample of {ranking.size:,} of the {ranking.m:,} points."
        return words + self.hint(" Click one to see it." * ranking.finished)

    def _stop_or_start(self) -> None:
        self._stopped = not self._stopped
        self._arriving.clear()
        self.refresh()

    def _show(self, pair: Pair) -> None:
        data = self.state.document.dataset
        columns = columns_in_model(data)
        if set(pair.columns) <= set(columns):
            self.state.show_axes(tuple(map(columns.index, pair.columns)))
        elif data.table and data.roles:
            with refusals_shown(self.window()):
                self._choose_columns(data.table, replace(data.roles, features=pair.columns))

    def _choose_columns(self, table: Table, roles: Roles) -> None:
        imported = run_task(self.window(), "Reading…", lambda _: to_dataset(table, roles), False)
        self.state.edit("Choose columns", lambda d: with_columns(d, imported.dataset))
        self.state.noticed.emit(f"{import_summary(imported)} {_UNDO}")
