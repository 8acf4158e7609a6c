"""A question that only the user can answer."""

from explorer.document.table import Roles
from explorer.model.limits import Refusal


class Doubt(Refusal):
    """The command names the `options` that settle it, and the window offers the `answers`."""

    def __init__(self, question: str, options: str, answers: dict[str, Roles]) -> None:
        super().__init__(f"{question} {options}")
        self.question, self.answers = question, answers
