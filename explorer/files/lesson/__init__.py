"""The lesson file: TOML that holds data only. docs/lessons.md describes it.

Every step is worked out when the file is read, so a mistake never surfaces in front of a class.
"""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from explorer.document.document import Project
from explorer.files.lesson.data import file_in, read_data
from explorer.files.lesson.schema import (
    Answer,
    Heading,
    LessonFile,
    Setup,
    Snapshot,
    StepEntry,
    Table,
    Vocabulary,
    checked,
    checked_table,
    known,
)
from explorer.files.lesson.staging import StepState, check_names, state_of
from explorer.files.progress import Progress, unwatched
from explorer.files.wording import under
from explorer.model.limits import Refusal

__all__ = ["Answer", "Lesson", "Step", "StepState", "Vocabulary", "read_heading", "read_lesson"]

MAX_BYTES = 2_000_000


@dataclass(frozen=True, eq=False)
class Step:
    """A question has `answers`, a `number` or a `sentence`, and a task has a `goal`.

    `reveal` replaces `start` once the question has been answered rightly.
    """

    text: str
    formula: str
    ask: str
    answers: tuple[Answer, ...]
    number: float | None
    tolerance: float
    sentence: bool
    goal: Table
    done: str
    start: StepState
    reveal: StepState | None

    @property
    def only_read(self) -> bool:
        return not (self.answers or self.sentence or self.goal) and self.number is None

    def accepts(self, value: float) -> bool:
        """The ends count, although 0.4 − 0.3 comes out a little over 0.1."""
        return self.number is not None and math.isclose(
            value, self.number, rel_tol=1e-12, abs_tol=self.tolerance * (1 + 1e-9)
        )


@dataclass(frozen=True, eq=False)
class Lesson:
    """`following` is the lesson to offer at the end. `notes` tell of rows that were left out."""

    title: str
    steps: tuple[Step, ...]
    following: Path | None
    notes: tuple[str, ...]


def read_heading(path: Path) -> Heading:
    with under(f"Cannot open {path.name}"):
        heading: Heading = checked(_parse(read_text(path)), Heading)
    return heading


def read_lesson(path: Path, words: Vocabulary, progress: Progress = unwatched) -> Lesson:
    with under(f"Cannot open {path.name}"):
        return lesson_from(read_text(path), path.parent, words, progress)


def lesson_from(
    text: str, folder: Path, words: Vocabulary, progress: Progress = unwatched
) -> Lesson:
    file: LessonFile = checked(_parse(text), LessonFile)
    notes: list[str] = []
    data, steps = {}, []
    for name, table in file.data.items():
        progress(0.0)
        with under(f"data.{name}"):
            data[name] = read_data(table, folder, notes.append)
    with under("setup"):
        check_names(file.setup, data, words)
    for number, entry in enumerate(file.step, 1):
        with under(f"step {number}"):
            steps.append(_step(entry, file.setup, data, words))
        progress(number / len(file.step))
    with under("next"):
        following = None if file.next is None else file_in(folder, file.next)
    return Lesson(file.title, tuple(steps), following, tuple(notes))


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            raise Refusal("there is no such file.")
        check_size(path.stat().st_size)
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Refusal(f"{error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise Refusal("it is not UTF-8 text. Save it again with that encoding.") from error


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"it is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Put its points in a table beside it."
        )


def _parse(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"it is not valid TOML: {error}.") from error


def _check_question(entry: StepEntry) -> None:
    kinds = {
        "answers": entry.answer,
        "a number": entry.number is not None,
        "a sentence": entry.sentence,
        "a goal": entry.goal,
    }
    asked = [kind for kind, given in kinds.items() if given]
    if len(asked) > 1:
        raise Refusal(f"it has both {asked[0]} and {asked[1]}. Make them two steps.")
    if entry.answer and not any(answer.right for answer in entry.answer):
        raise Refusal("answer: one of them needs right = true.")
    if entry.reveal and (entry.goal or not asked):
        raise Refusal("reveal: it follows a right answer, and this step has no answers.")
    if entry.done and (entry.answer or not asked):
        raise Refusal("done: it follows a goal, a number or a sentence, and this step has none.")
    if entry.tolerance and entry.number is None:
        raise Refusal("tolerance: it goes with a number, and this step has none.")


def _step(entry: StepEntry, shared: Setup, data: Mapping[str, Project], words: Vocabulary) -> Step:
    _check_question(entry)
    with under("goal"):
        goal = checked_table(entry.goal or {}, words.measures)
    check_names(entry, data, words)
    layers, saved = [entry] if entry.snapshot else [shared, entry], entry.snapshot or Snapshot()
    start, reveal = state_of(layers, data, saved), None
    names = start.project.document.dataset.class_names
    for key in goal.keys() & {"positive", "predicted"}:
        negations = [f"not {name}" for name in names] if key == "predicted" else []
        with under("goal"), under(key):
            known(goal[key], names + negations)
    if entry.reveal:
        with under("reveal"):
            check_names(entry.reveal, data, words)
            reveal = state_of([*layers, entry.reveal], data, saved)
    return Step(
        text=entry.text,
        formula=entry.formula,
        ask=entry.ask,
        answers=tuple(entry.answer or ()),
        number=entry.number,
        tolerance=entry.tolerance,
        sentence=entry.sentence,
        goal=goal,
        done=entry.done,
        start=start,
        reveal=reveal,
    )
