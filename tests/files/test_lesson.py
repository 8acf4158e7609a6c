"""The lesson format: what it can set up, and how it refuses a mistake."""

import re
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics
from statsmodels.api import Logit

from explorer.document.document import Moment, Project, View
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files.lesson import MAX_BYTES, read_lesson
from explorer.files.lesson.schema import StepEntry
from explorer.files.project import save_project
from explorer.model.analysis.validation import validation_curve
from explorer.model.limits import Refusal
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.training.frame import make_frame
from explorer.training.goals import MEASURES, is_met
from explorer.training.situation import Situation
from explorer.ui.lessons.menu import built_in_lessons
from explorer.ui.lessons.vocabulary import VOCABULARY

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
BLOBS = 'example = "blobs"\ncount = 20'


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "seeds.toml"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_lesson(path, VOCABULARY)

    return read


def lesson(step="", data=BLOBS, setup="", top=""):
    return f'title = "T"\n{top}\n[data.d]\n{data}\n[setup]\n{setup}\n[[step]]\ntext = "x"\n{step}'


def last_frame(state):
    document = state.project.document
    run = Run(document.problem(), state.project.moment.start).train()
    return make_frame(document, [run], run.steps)


def test_the_manuals_example_loads_and_is_true(read):
    step = read(EXAMPLE).steps[1]
    frame = last_frame(step.start)
    intercept, slope = frame.hypothesis.weights[0]
    assert -intercept / slope == pytest.approx(4)
    for days, met in ((6.0, False), (6.5, True)):
        assert is_met(step.goal, Situation(frame, frame.dataset, {}, np.array([days]))) == met
    with pytest.raises(Refusal) as refusal:
        read(EXAMPLE.replace("0.9 }", '"0.9" }'))
    assert str(refusal.value) in MANUAL


def test_the_manual_names_everything_that_a_lesson_can():
    names = [name for names in VOCABULARY for name in names]
    names += [*EXAMPLES, *StepEntry.__struct_fields__, *(f.name for f in fields(Settings))]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


def test_the_lessons_are_short_and_lead_to_one_another():
    paths = built_in_lessons()
    assert len(paths) == 20
    for path, following in zip(paths, [*paths[1:], None], strict=True):
        each = read_lesson(path, VOCABULARY)
        assert each.following == following
        assert each.title in MANUAL
        assert 3 <= len(each.steps) <= 6
        assert all(step.ask and (step.answers or step.done) for step in each.steps)


def test_a_step_inherits_the_set_up_and_its_reveal_inherits_the_step(read):
    text = lesson(
        setup='settings = { degree = 2, alpha = 3, positive = "A" }\nhide = ["all"]',
        step="""settings = { alpha = "auto", terms_off = ["x1*x2"] }
        rivals = [{ l2 = 1 }]
        show = ["alpha"]
        answer = [{ text = "a", reply = "b", right = true }, { text = "c", reply = "d" }]
        reveal = { weights = [-1, 0, 0, 1, 1], probe = [1, 2] }""",
    )
    (step,) = read(text).steps
    document = step.reveal.project.document
    assert document.settings == Settings(degree=2, terms_off=((1, 1),), positive=0)
    assert [(rival.l2, rival.degree) for rival in document.rivals] == [(1, 2)]
    assert step.reveal.hiding == (("all", True), ("alpha", False))
    assert (step.start.run, step.reveal.run) == (None, "paused")
    start = document.problem().hypothesis(step.reveal.project.moment.start)
    assert start.weights[0] == pytest.approx([-1, 0, 0, 1, 1])


def test_a_table_beside_the_lesson_is_read_and_its_gaps_are_reported(read, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,kind\n1,5,x\n2,,y\n3,7,y\n4,8,x\n")
    found = read(lesson(data='file = "t.csv"\nx1 = "b"\nx2 = "none"'))
    data = found.steps[0].start.project.document.dataset
    assert (data.axis_names, data.points.ravel().tolist()) == (("b",), [5, 7, 8])
    assert "line 3" in found.notes[0]


def test_a_project_brings_its_playhead_unless_the_step_changes_its_model(read, tmp_path):
    document = generate("rings", Recipe(20))
    view = View((-9, 9, -9, 9), {"view": "sigmoid"})
    save_project(tmp_path / "p.logit", Project(document, Moment(np.ones((1, 6)), 7), view))
    text = lesson('[[step]]\ntext = "y"\nsettings = { degree = 1 }', 'file = "p.logit"')
    same, changed = (step.start.project for step in read(text).steps)
    assert (same.document.settings, same.moment.step, same.view) == (document.settings, 7, view)
    assert (changed.moment.start, changed.moment.step) == (None, 0)


def test_a_file_outside_the_lessons_folder_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("1,2,0\n3,4,1\n")
    path = tmp_path / "inner" / "l.toml"
    path.parent.mkdir()
    for name in ("../t.csv", (tmp_path / "t.csv").as_posix()):
        path.write_text(lesson(data=f'file = "{name}"'))
        with pytest.raises(Refusal, match="outside the lesson's own folder"):
            read_lesson(path, VOCABULARY)


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
@pytest.mark.parametrize("example", ["one", "three"])
def test_every_measure_can_be_taken_of_every_model(read, example, mode):
    text = lesson(f'settings = {{ mode = "{mode}", steps = 3 }}', f'example = "{example}"')
    frame = last_frame(read(text).steps[0].start)
    for place, row in ((None, None), (frame.dataset.points[0], 0)):
        for measure in MEASURES.values():
            measure.value(Situation(frame, frame.dataset, {}, place, row))


def test_the_figures_of_a_table_of_counts_are_those_of_its_rows_written_out(read):
    rows = [[1, "a"], [2, "b"], [3, "a"], [4, "b"]]
    counts = {"No": [5, 4, 2, 3], "Yes": [1, 2, 6, 4]}
    data = 'axes = ["x", "kind"]\n'
    data += "".join(f"points.{name} = {rows}\ncounts.{name} = {counts[name]}\n" for name in counts)
    frame = last_frame(read(lesson('settings = { optimizer = "newton" }', data)).steps[0].start)
    repeats = [*counts["No"], *counts["Yes"]]
    x = np.repeat([[1, x, kind == "b"] for x, kind in rows * 2], repeats, axis=0)
    y = np.repeat([0] * 4 + [1] * 4, repeats)
    fitted = Logit(y, x).fit(disp=0)
    h = fitted.predict()
    wanted = {
        "accuracy": metrics.accuracy_score(y, h >= 0.5),
        "precision": metrics.precision_score(y, h >= 0.5),
        "recall": metrics.recall_score(y, h >= 0.5),
        "specificity": metrics.recall_score(y, h >= 0.5, pos_label=0),
        "f1": metrics.f1_score(y, h >= 0.5),
        "auc": metrics.roc_auc_score(y, h),
        "average_precision": metrics.average_precision_score(y, h),
        "brier": metrics.brier_score_loss(y, h),
        "false_positives": metrics.confusion_matrix(y, h >= 0.5)[0, 1],
        "log_likelihood": fitted.llf,
        "aic": fitted.aic,
        "likelihood_ratio_p": fitted.llr_pvalue,
        "odds": h[0] / (1 - h[0]),
        "standard_errors": fitted.bse,
        "p_values": fitted.pvalues,
        "odds_ratios": np.exp(fitted.params),
    }
    situation = Situation(frame, frame.dataset, {}, frame.dataset.points[0])
    for name, value in wanted.items():
        assert MEASURES[name].value(situation) == pytest.approx(value, rel=1e-5), name


def test_a_goal_has_the_cross_validated_cost_that_the_view_has(read):
    frame = last_frame(read(lesson(data='example = "overlapping"\ncount = 40')).steps[0].start)
    shown = next(validation_curve(frame.problem, "degree")).trials[1].validation
    assert MEASURES["validation_J"].value(Situation(frame, frame.dataset, {})) == shown


ANSWERS = 'answer = [{ text = "a", reply = "b" }, { text = "c", reply = "d" }]'
MISTAKES = {
    "goal: positive: there is no “Bee”": lesson('goal = { positive = "Bee" }'),
    "it is not valid TOML": "title = ",
    "it is not UTF-8": 'title = "é"'.encode("latin-1"),
    "larger than the limit of 2 MB": "#" * (MAX_BYTES + 1),
    "it needs the key “title”": "[setup]",
    "there is no key “tittle”": lesson(top='tittle = "T"'),
    "next: there is no file “gone.toml”": lesson(top='next = "gone.toml"'),
    "data.d: it needs one of the keys": lesson(data="count = 3"),
    "data.d: example: there is no “blob”. Choose from blobs": lesson(data='example = "blob"'),
    "data.d: count: There are 2,000,000 points": lesson(data='example = "xor"\ncount = 2000000'),
    "data.d: it needs the key “axes”": lesson(data="points.A = [1]"),
    "data.d: points: B: 2: expected a list": lesson(
        data='axes = ["a", "b"]\npoints.B = [[1, 2], 3]'
    ),
    "data.d: points: A: 1: expected a number": lesson(data='axes = ["a"]\npoints.A = [nan]'),
    "data.d: file: there is no file": lesson(data='file = "a\\u0000b"'),
    "setup: hide: there is no “lambda”": lesson(setup='hide = ["lambda"]'),
    "setup: settings: there is no “lambda”": lesson(setup="settings = { lambda = 1 }"),
    "step 1: there is no key “gaol”": lesson("gaol = {}"),
    "step 2: it needs the key “text”": lesson("[[step]]"),
    "step 1: run: it cannot be “stopped”": lesson('run = "stopped"'),
    "step 1: data: there is no “e”": lesson('data = "e"'),
    "step 1: view: there is no “roc”": lesson('view = "roc"'),
    "step 1: options: there is no “cost”": lesson("options = { cost.log_cost = true }"),
    "step 1: settings: degree: expected a whole number, got text": lesson(
        'settings = { degree = "2" }'
    ),
    "step 1: settings: degree: The degree must be": lesson("settings = { degree = 11 }"),
    "settings: positive: there is no “C”": lesson('settings = { positive = "C" }'),
    "rivals: l2: λ must be": lesson("rivals = [{ l2 = -1 }]"),
    "step 1: weights: this model needs 3 numbers": lesson("weights = [1, 2]"),
    "weights: this model needs 3 lists": lesson("weights = [1, [2]]", 'example = "three"'),
    "weights: A boundary needs points": lesson("weights = [1]", 'axes = ["a"]\npoints.A = [1]'),
    "step 1: probe: it needs one number for each axis": lesson("probe = [1]"),
    "step 1: bounds: they are": lesson("bounds = [1, 0, 0, 1]"),
    "step 1: goal: there is no “acuracy”": lesson("goal = { acuracy = 1 }"),
    "goal: J: there is no key “max”": lesson("goal = { J = { max = 1 } }"),
    "goal: J: at_least must be": lesson("goal = { J = { at_least = 2, at_most = 1 } }"),
    "goal: optimizer: it cannot be “eve”": lesson('goal = { optimizer = "eve" }'),
    "step 1: answer: one of them needs right = true": lesson(ANSWERS),
    "step 1: it has both answers and a goal": lesson(ANSWERS + "\ngoal = { wrong = 0 }"),
    "step 1: reveal: it follows a right answer": lesson('reveal = { run = "playing" }'),
    "it has both a number and a sentence": lesson("number = 0\nsentence = true"),
    "step 1: tolerance: it goes with a number": lesson("tolerance = 1"),
    "terms_off: there is no “x2*x1”": lesson('settings = { terms_off = ["x2*x1"] }'),
    "“a” has both numbers and text": lesson(data='axes = ["a"]\npoints.A = [1, "2"]'),
    "counts: each class needs": lesson(data='axes = ["a"]\npoints.A = [1]\ncounts.A = [1, 2]'),
    "data.d: project: it is damaged": lesson(data='project = "{"'),
    "step 1: done: it follows a goal": lesson('done = "Good"'),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_refused_with_its_key_and_its_cause(read, message):
    with pytest.raises(Refusal, match=r"^Cannot open seeds\.toml: ") as refusal:
        read(MISTAKES[message])
    assert message in str(refusal.value)
