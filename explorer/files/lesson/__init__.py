"""The lesson file: TOML that holds data only. docs/lessons.md describes it.

Every step is worked out when the file is read, so a mistake never surfaces in front of a class.
"""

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
    StepEntry,
    Table,
    Vocabulary,
    checked,
    checked_table,
    known,
    under,
)
from explorer.files.lesson.staging import StepState, check_names, state_of
from explorer.files.progress import Progress, unwatched
from explorer.model.limits import Refusal

__all__ = ["Answer", "Lesson", "Step", "StepState", "Vocabulary", "read_lesson", "read_title"]

MAX_BYTES = 2_000_000


@dataclass(frozen=True, eq=False)
class Step:
    """A question has `answers`, a task has a `goal`, and a step with neither is only read.

    `reveal` replaces `start` once the question has been answered rightly.
    """

    text: str
    ask: str
    answers: tuple[Answer, ...]
    goal: Table
    done: str
    start: StepState
    reveal: StepState | None


@dataclass(frozen=True, eq=False)
class Lesson:
    """`following` is the lesson to offer at the end. `notes` tell of rows that were left out."""

    title: str
    steps: tuple[Step, ...]
    following: Path | None
    notes: tuple[str, ...]


def read_title(path: Path) -> str:
    with under(f"Cannot open {path.name}"):
        return str(checked(_parse(path), Heading).title)


def read_lesson(path: Path, words: Vocabulary, progress: Progress = unwatched) -> Lesson:
    with under(f"Cannot open {path.name}"):
        file: LessonFile = checked(_parse(path), LessonFile)
        notes: list[str] = []
        data, steps = {}, []
        for name, table in file.data.items():
            progress(0.0)
            with under(f"data.{name}"):
                data[name] = read_data(table, path.parent, notes.append)
        with under("setup"):
            check_names(file.setup, data, words)
        for number, entry in enumerate(file.step, 1):
            with under(f"step {number}"):
                steps.append(_step(entry, file.setup, data, words))
            progress(number / len(file.step))
        with under("next"):
            following = None if file.next is None else file_in(path.parent, file.next)
    return Lesson(file.title, tuple(steps), following, tuple(notes))


def _parse(path: Path) -> Table:
    try:
        if not path.is_file():
            raise Refusal("there is no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(
                f"it is larger than the limit of {MAX_BYTES // 10**6} MB. "
                "Put its points in a table beside it."
            )
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except Refusal:  # itself a ValueError
        raise
    except OSError as error:
        raise Refusal(f"{error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise Refusal("it is not UTF-8 text. Save it again with that encoding.") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"it is not valid TOML: {error}.") from error


def _step(entry: StepEntry, shared: Setup, data: Mapping[str, Project], words: Vocabulary) -> Step:
    answers = tuple(entry.answer or ())
    if answers and entry.goal:
        raise Refusal("it has both answers and a goal. Make them two steps.")
    if answers and not any(answer.right for answer in answers):
        raise Refusal("answer: one of them needs right = true.")
    if entry.reveal and not answers:
        raise Refusal("reveal: it follows a right answer, and this step has no answers.")
    if entry.done and not entry.goal:
        raise Refusal("done: it follows a goal, and this step has none.")
    with under("goal"):
        goal = checked_table(entry.goal or {}, words.measures)
    check_names(entry, data, words)
    start, reveal = state_of([shared, entry], data), None
    names = start.project.document.dataset.class_names
    for key in goal.keys() & {"positive", "predicted"}:
        negations = [f"not {name}" for name in names] if key == "predicted" else []
        with under("goal"), under(key):
            known(goal[key], names + negations)
    if entry.reveal:
        with under("reveal"):
            check_names(entry.reveal, data, words)
            reveal = state_of([shared, entry, entry.reveal], data)
    return Step(entry.text, entry.ask, answers, goal, entry.done, start, reveal)
