"""Choose an example's count, noise and seed."""

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from explorer.document.examples import EXAMPLES, Recipe
from explorer.model.limits import MAX_POINTS
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import form


class ExampleDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, recipe: Recipe) -> None:
        super().__init__(parent, "Generate an example", "Generate")
        self.example = Choice("Example", "The shape of the data", lambda _: None)
        self.example.show_choices({key: each.title for key, each in EXAMPLES.items()}, name)
        self.example.setMinimumContentsLength(14)
        self.count = QSpinBox(minimum=4, maximum=MAX_POINTS, singleStep=50, value=recipe.count)
        self.noise = QDoubleSpinBox(maximum=10, singleStep=0.25, value=recipe.noise)
        self.seed = QSpinBox(maximum=999_999, value=recipe.seed)
        fields = {
            "Example": self.example,
            "Count": described(self.count, "Count", "How many points"),
            "Noise": described(self.noise, "Noise", "0 gives the bare shape, 1 the usual scatter"),
            "Seed": described(self.seed, "Seed", "The same seed gives the same points"),
        }
        self.lay_out(form(fields))

    def recipe(self) -> Recipe:
        return Recipe(self.count.value(), self.noise.value(), self.seed.value())
