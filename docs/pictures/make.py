"""Makes the manual's pictures from the examples and a made-up table. It is for Linux.

python -m docs.pictures.make [NAME ...]
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from explorer.document.document import Moment, Project, View
from explorer.document.edits import configure, race_optimisers
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files.project import save_project

HERE = Path(__file__).resolve().parent
SIZE = "560x420"
EXAM = "exam.csv --x1 hours --x2 sleep --with course --label result"
RENDERS = {
    "first-fit": "overlapping.logit --start guess",
    "rings": "rings.logit --option canvas.trail=false",
    "levels": "exam.csv --x1 hours --x2 course --label result",
    "sigmoid": "few.logit --view sigmoid",
    "odds": f"{EXAM} --view odds",
    "surface": "rings.logit --view surface",
    "weights": "overlapping.logit --view weights",
    "one-vs-rest": "claims.logit --option canvas.trail=false",
    "line": "one.logit --view line",
    "landscape": "overlapping.logit --view landscape",
    "point-cost": "few.logit --view point-cost",
    "arithmetic": "rings.logit --view arithmetic",
    "race": "race.logit --view race",
    "race-cost": "race.logit --view cost --option cost.log_steps=true",
    "check": "slip.logit --view check",
    "log-loss": "overlapping.logit --view log-loss",
    "quality": "overlapping.logit --view quality",
    "validation": "moons.logit --view validation",
    "coefficients": f"{EXAM} --view coefficients --size 380x560",
    "table": f"{EXAM} --view table",
    "pairs": f"{EXAM} --view pairs",
}


def opened(view: str) -> View:
    return View(options={"view": view})


def write_inputs(folder: Path) -> None:
    documents = {name: generate(name, Recipe()) for name in EXAMPLES}
    few = documents["few"] = generate("overlapping", Recipe(count=40))
    documents["race"] = race_optimisers(documents["overlapping"])

    x, y = np.column_stack([np.ones(40), few.dataset.points]), few.dataset.labels
    thetas = [np.zeros(3)]
    for _ in range(10):  # with 1/m left out
        thetas.append(thetas[-1] - 0.1 * x.T @ (1 / (1 + np.exp(-x @ thetas[-1])) - y))
    documents["slip"] = configure(few, alpha=0.1, scaling=False, descent=str(np.array(thetas)))
    for name, document in documents.items():
        save_project(folder / f"{name}.logit", Project(document))
    claims = Project(configure(documents["three"], mode="ovr"), view=opened("one-vs-rest"))
    save_project(folder / "claims.logit", claims)
    shutil.copy(HERE.parent / "exam.csv", folder)


def render(name: str, folder: Path) -> None:
    file, *options = RENDERS[name].split()
    output = HERE / f"{name}.png"
    words = ["render", folder / file, "--size", SIZE, *options, "-o", output]
    subprocess.run([sys.executable, "-m", "explorer", *words], check=True)


def photograph_window(folder: Path) -> None:
    """With settings of its own, so that yours are neither shown nor changed."""
    os.environ.update(QT_QPA_PLATFORM="offscreen")
    os.environ.update(XDG_CONFIG_HOME=str(folder), XDG_DATA_HOME=str(folder))
    from PySide6.QtCore import QTimer

    from explorer.ui.window.application import make_application, open_window, run

    document = configure(generate("three", Recipe()), start="guess")
    project = Project(document, Moment(step=12), opened("landscape"))
    save_project(folder / "window.logit", project)
    application = make_application()
    window = open_window(application)
    window.showNormal()
    window.resize(1280, 720)
    window.open(folder / "window.logit")

    def shoot() -> None:
        window.grab().save(str(HERE.parent / "window.png"))
        application.quit()

    QTimer.singleShot(5000, shoot)
    run(application, window)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_inputs(folder)
        for name in sys.argv[1:] or [*RENDERS, "window"]:
            photograph_window(folder) if name == "window" else render(name, folder)
