import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document import edits
from explorer.document.change import Change
from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.model.limits import MAX_CLASSES, Refusal
from explorer.model.run import Run


def contents(document):
    data = document.dataset
    arrays = (array.tolist() for array in (data.points, data.labels, data.numbers))
    return (*arrays, data.classes, data.axis_names, document.settings, document.rivals)


def random_edit(document, random):
    data = document.dataset
    some = data.numbers[random.random(len(data)) < 0.3]
    label = int(random.integers(len(data.classes)))
    places = random.normal(size=(len(some) + 1, data.dimensions))
    other = generate(random.choice(["one", "three"]), Recipe(6)).dataset
    choices = [
        lambda: edits.add_points(document, places, label),
        lambda: edits.move_points(document, some, places[1:]),
        lambda: edits.remove_points(document, some),
        lambda: edits.relabel_points(document, some, label),
        lambda: edits.add_class(document),
        lambda: edits.remove_class(edits.add_class(document), label),
        lambda: edits.configure(document, positive=label),
        lambda: edits.replace_data(document, other),
    ]
    return choices[random.integers(len(choices))]()


@given(st.integers(0, 10**6))
def test_any_gestures_undo_and_redo_exactly(seed):
    random = np.random.default_rng(seed)
    documents, changes = [generate("blobs", Recipe(12))], []
    for _ in range(8):
        documents.append(random_edit(random_edit(documents[-1], random), random))
        changes.append(Change.between(*documents[-2:]))
    here = documents[-1]
    for (_, backward), expected in zip(changes[::-1], documents[-2::-1], strict=True):
        here = backward.apply(here)
        assert contents(here) == contents(expected)
    for (forward, _), expected in zip(changes, documents[1:], strict=True):
        here = forward.apply(here)
        assert contents(here) == contents(expected)


def test_an_undo_step_holds_only_the_points_that_it_touched():
    before = generate("blobs", Recipe(50_000))
    after = edits.remove_points(before, np.array([7, 40_000]))
    assert [len(change.target.dataset) for change in Change.between(before, after)] == [0, 2]


def test_the_positive_class_stays_itself_when_others_are_renamed_or_removed():
    document = edits.configure(generate("four", Recipe(20)), mode="binary", positive=2)
    document = edits.remove_class(edits.rename_class(document, 0, "zzz"), 1)
    assert document.dataset.class_names[document.positive] == "C"


def test_edits_past_a_limit_are_refused():
    document = Document(Dataset.of([], [], [str(k) for k in range(MAX_CLASSES)]))
    with pytest.raises(Refusal, match="limit is 20"):
        edits.add_class(document)
    with pytest.raises(Refusal, match="already"):
        edits.rename_class(document, 0, "1")
    with pytest.raises(Refusal, match="number"):
        edits.add_points(document, np.array([[np.nan, 0]]), 0)


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_seeded_and_its_model_suits_it(name):
    document = generate(name, Recipe())
    assert contents(document) == contents(generate(name, Recipe()))
    assert contents(document) != contents(generate(name, Recipe(seed=2)))
    run = Run(edits.configure(document, optimizer="newton").problem()).train()
    assert run.at(run.steps)[1] < 0.55 * run.at(0)[1]
