"""A data set with its settings, and the place in its training that is on show."""

from dataclasses import dataclass, field

from explorer.document.dataset import Dataset
from explorer.model.arrays import Floats
from explorer.model.optimisers import OPTIMISERS
from explorer.model.problem import Problem, Start, outputs_of
from explorer.model.setting import Effect
from explorer.model.settings import Settings, default_mode

MAX_RIVALS = max(6, len(OPTIMISERS) - 1)  # a race has every other optimiser as a rival


@dataclass(frozen=True, eq=False)
class Document:
    """`rivals` are other settings that are trained on the same points, to be compared."""

    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    rivals: tuple[Settings, ...] = ()

    @classmethod
    def blank(cls) -> "Document":
        return cls(Dataset.of([], [], ["A", "B"], one_unit=True))

    @classmethod
    def of(cls, dataset: Dataset) -> "Document":
        """A data set with the settings that suit its number of classes."""
        return cls(dataset, Settings(default_mode(len(dataset.present))))

    @property
    def trainable(self) -> bool:
        return len(self.dataset.present) > 1

    @property
    def positive(self) -> int | None:
        """The positive class, if the model is binary."""
        if not self.settings.classifier.two_sided or not self.trainable:
            return None
        return outputs_of(self.dataset.present, self.settings)[1]

    def problem(self) -> Problem:
        return Problem(self.dataset.sample(), self.settings)

    def accepts_theta(self, rows: list[list[float]]) -> bool:
        """Whether these rows have the shape of the model's θ."""
        data, settings = self.dataset, self.settings
        height = 1 if settings.classifier.two_sided else len(data.present)
        return [len(row) for row in rows] == [len(settings.terms(data.coding))] * height

    def trains_like(self, other: "Document") -> bool:
        """Whether both give the same runs. Names, colours and the threshold make no difference."""
        return (
            self.dataset.trains_like(other.dataset)
            and self.settings.effect_of(other.settings) is Effect.KEEPS
            and self.rivals == other.rivals
        )

    def carries_on_from(self, before: "Document") -> bool:
        """Whether training goes on from the boundary on show, or starts again.

        A race needs a fair start, and other columns are another data set.
        """
        now, then = self.dataset, before.dataset
        return (
            not self.rivals
            and (now.predictors, now.label_name) == (then.predictors, then.label_name)
            and before.settings.effect_of(self.settings) is not Effect.RESTARTS
        )


@dataclass(frozen=True, eq=False)
class Moment:
    """A run's start and its playhead. A separable fit depends on both.

    `theta` is the θ at that step, so that it can be shown while the run is computed again.
    """

    start: Start = None
    step: int = 0
    theta: Floats | None = None


Option = bool | int | float | str


@dataclass(frozen=True)
class View:
    """`bounds` is the canvas's (left, right, bottom, top); `options` are the plots' own choices."""

    bounds: tuple[float, float, float, float] | None = None
    options: dict[str, Option] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Project:
    """Everything that is saved."""

    document: Document
    moment: Moment = field(default_factory=Moment)
    view: View = field(default_factory=View)
