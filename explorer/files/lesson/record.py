"""What a learner has done in a lesson, and the table of it that they hand in."""

from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

import msgspec

from explorer.files.lesson import Lesson, Step

_HEADER = "name", "lesson", "step", "question", "answer", "result", "tries", "first answer"
_RESULTS = {  # before and after it is done
    "question": ("wrong", "right"),
    "sentence": ("not answered", "written"),
    "goal": ("not done", "done"),
}


class Work(msgspec.Struct):
    """One step's. Once a question has been answered rightly, later tries change nothing."""

    question: str
    kind: str
    answer: str = ""
    first: str = ""
    tries: int = 0
    done: bool = False

    @property
    def result(self) -> str:
        untried = self.kind == "question" and not self.tries
        return "not answered" if untried else _RESULTS[self.kind][self.done]


class Record(msgspec.Struct):
    """A step is known by what it asks, so its work survives a move of the step or of the file.

    steps  the key of each of the lesson's steps, and `place` that of the last one on show
    """

    title: str
    steps: list[str] = []
    place: str = ""
    work: dict[str, Work] = {}

    def follow(self, lesson: Lesson) -> None:
        seen: Counter[str] = Counter()
        self.steps = []
        for step in lesson.steps:
            choices = [(answer.text, answer.right) for answer in step.answers]
            asked = (step.ask or step.text, choices, step.number, _kind(step))
            digest = sha256(repr(asked).encode()).hexdigest()[:12]
            seen[digest] += 1
            self.steps.append(key := f"{digest}.{seen[digest]}")
            self.work.setdefault(key, Work(step.ask or step.text, _kind(step)))

    def at(self, index: int) -> Work:
        return self.work[self.steps[index]]

    @property
    def finished(self) -> bool:
        return bool(self.steps) and all(self.work[key].done for key in self.steps)

    @property
    def resumes_at(self) -> int:
        unfinished = self.place in self.steps and not self.finished
        return self.steps.index(self.place) if unfinished else 0

    def arrive(self, index: int) -> None:
        self.place = self.steps[index]
        self.at(index).done |= self.at(index).kind == "reading"

    def attempt(self, index: int, answer: str, right: bool) -> None:
        work = self.at(index)
        if not work.done and not (work.tries and answer == work.answer):
            work.first = work.first or answer
            work.answer, work.tries, work.done = answer, work.tries + 1, right

    def write(self, index: int, sentence: str) -> None:
        work = self.at(index)
        work.answer, work.done = sentence, bool(sentence.strip())


def _kind(step: Step) -> str:
    if step.only_read:
        return "reading"
    return "goal" if step.goal else "sentence" if step.sentence else "question"


def answers_csv(name: str, records: Iterable[Record]) -> bytes:
    from explorer.files.tables.writing import csv_bytes  # the readers beside it are slow to load

    rows = []
    for record in records:
        for index in range(len(record.steps)):
            if (work := record.at(index)).kind != "reading":
                tries = str(work.tries) if work.kind == "question" else ""
                asked = name, record.title, str(index + 1), work.question
                cells = *asked, work.answer, work.result, tries, work.first
                rows.append([cell or "—" for cell in cells])
    return csv_bytes(_HEADER, list(zip(*rows, strict=True)))
