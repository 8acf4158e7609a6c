"""A question that only the user can answer."""

import re

from explorer.document.table import Roles
from explorer.files.wording import quoted
from explorer.model.limits import Refusal


class Doubt(Refusal):
    """The command names the `options` that settle it, and the window offers the `answers`.

    One more answer may be to read the table again, with this order for its `dates`.
    """

    def __init__(
        self, question: str, options: str, answers: dict[str, Roles], dates: str | None = None
    ) -> None:
        super().__init__(f"{question} {options}")
        self.question, self.answers, self.dates = question, answers, dates


def typed(name: str) -> str:
    """A name as it is typed after an option."""
    return name if re.fullmatch(r"[\w.,=]{1,200}", name) else f'"{quoted(name)[1:-1]}"'
