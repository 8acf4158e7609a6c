"""`explorer.check` on descents that are written out in `students.py`, with none of our code."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import explorer
from explorer.cli import main
from explorer.document.document import Document, Project
from explorer.files.project import decode_project, encode_project
from explorer.files.tables import choose_columns, parse_table, to_dataset
from explorer.files.thetas import tidied
from explorer.model.checking.reading import read_trace
from explorer.model.settings import Settings
from tests.model.students import CAUSES, PRINTS, checked, descend

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(1, 1.5, (40, 2))
Y = (X @ [1, -1] + RANDOM.logistic(0.8, size=40) > 0).astype(int)
RIGHT, UPHILL = (descend(X, Y, 0.3, 6, slip) for slip in (None, "wrong_sign"))


def lines(form):
    return lambda thetas: "\n".join(form(k, theta) for k, theta in enumerate(thetas))


def saved(thetas, **how):
    np.savetxt(text := io.StringIO(), thetas, **how)
    return text.getvalue()


def frame(thetas):
    return pd.DataFrame(thetas, columns=["theta0", "theta1", "theta2"])


FORMS = {
    "array": np.array,
    "column vectors": lambda thetas: [theta[:, None] for theta in thetas],
    "generator": iter,
    "rounded float32": lambda thetas: np.round(np.float32(thetas), 3).tolist(),
    "pairs": lambda thetas: [(theta[0], theta[1:]) for theta in thetas],
    "dictionary": lambda thetas: dict(enumerate(thetas)),
    "frame": frame,
    "printed matrix": lambda thetas: str(np.array(thetas)),
    "printed arrays": repr,
    "printed float32": lambda thetas: repr([np.float32(theta) for theta in thetas]),
    "printed scalars": lambda thetas: str([list(theta) for theta in thetas]),
    "printed frame": lambda thetas: str(frame(thetas)),
    "printed nameless frame": lambda thetas: str(pd.DataFrame(thetas)),
    "printed columns": lines(lambda k, t: str(t[:, None])),
    "log": lines(lambda k, t: f"iter {k}: cost {0.6 / (k + 1):.4f} theta {t}"),
    "log, cost last": lines(lambda k, t: f"Epoch {k + 1}/7, θ = {t.round(3)}, loss=0.5"),
    "log, step last": lines(lambda k, t: f"{t} at step {k}"),
    "log with gradient": lines(lambda k, t: f"step {k} grad {t * 3} theta {t}"),
    "log on two lines": lines(lambda k, t: f"Cost after iteration {k}: 0.69\n{t}"),
    "log of single weights": lines(
        lambda k, t: f"i={k} theta[0]={t[0]:.2f} theta[1]={t[1]:.4g} theta[2]={t[2]:.3e}"
    ),
    "b and w": lines(lambda k, t: f"Iteration {k:4}: Cost 0.31  b: {t[0]:.5f}, w: {t[1:]}"),
    "w and b": lines(lambda k, t: f"w = {t[1:]}, b = {t[0]}"),
    "bare w and b": lines(lambda k, t: f"{t[1:]} {t[0]}"),
    "bare step and cost": lines(lambda k, t: f"{k} 0.6931 {t}"),
    "bare step": lines(lambda k, t: f"{k} {t[0]:g} {t[1]:g} {t[2]:g}"),
    "Octave column": lines(lambda k, t: "theta =\n\n" + "".join(f"  {w:.6f}\n" for w in t)),
    "Octave row": lines(lambda k, t: f"iter = {k}\ntheta =\n\n" + "".join(f" {w:.4e}" for w in t)),
    "MATLAB": lines(
        lambda k, t: "theta =\n\n   1.0e-03 *\n\n" + "".join(f"  {1e3 * w:.4f}\n" for w in t)
    ),
    "R": lines(lambda k, t: "[1] " + " ".join(f"{w:.7f}" for w in t)),
    "PyTorch": lines(
        lambda k, t: f"tensor([{', '.join(f'{w:.4f}' for w in t)}], grad_fn=<SubBackward0>)"
    ),
    "savetxt": saved,
    "savetxt with a header": lambda thetas: saved(thetas, header="b w1 w2", fmt="%.5f"),
    "CSV": lambda thetas: frame(thetas).assign(cost=0.5).rename_axis("iteration").to_csv(),
    "CSV with an index": lambda thetas: frame(thetas).to_csv(),
    "CSV with no names": lambda thetas: pd.DataFrame(thetas).to_csv(),
    "CSV with numbers for names": lambda thetas: pd.DataFrame(thetas).to_csv(index=False),
    "CSV with decimal commas": lambda t: frame(t).to_csv(sep=";", decimal=",", index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_thetas_are_read_as_people_print_them(form):
    right = explorer.check(X, Y, FORMS[form](RIGHT), alpha=0.3)
    assert (right.step, right.cause, right.headline) == (None, None, "Right, over 6 steps")
    np.testing.assert_allclose(right.trace.thetas, RIGHT, atol=5e-3)
    wrong = explorer.check(X, Y, FORMS[form](UPHILL), alpha=0.3)
    assert (wrong.step, wrong.cause) == (1 + (form == "log, cost last"), "wrong_sign")


@pytest.mark.parametrize("slip", CAUSES)
def test_each_slip_is_named(slip):
    assert [checked(seed, slip, "exact").cause for seed in range(4)] == [slip] * 4
    l2 = 4.0 * ("penal" in slip)
    for form, write in PRINTS.items():
        dtype = np.float32 if form == "float32" else np.float64
        found = explorer.check(X, Y, write(descend(X, Y, 0.5, 12, slip, l2, None, dtype)), 0.5, l2)
        unseen_at_zero = l2 or slip == "flipped_sigmoid"
        assert (found.step, found.cause) == (2 if unseen_at_zero else 1, slip), form


@pytest.mark.parametrize("form", PRINTS)
@pytest.mark.parametrize(
    "how",
    [
        {},
        {"boldness": (2, 1000)},
        {"every": 10},
        {"every": 10, "numbered": True, "boldness": (0.1, 1000)},
    ],
    ids=str,
)
def test_a_right_descent_is_not_accused(form, how):
    assert [checked(seed, None, form, **how).cause for seed in range(4)] == [None] * 4


def test_nor_is_one_in_float32_on_many_points():
    random = np.random.default_rng(0)
    points, y = random.normal(50, 20, (200_000, 2)), (random.random(200_000) < 0.4).astype(int)
    assert (
        explorer.check(points, y, descend(points, y, 1.0, 4, dtype=np.float32), 1.0).cause is None
    )


def test_nor_is_one_that_overflows_or_is_rounded_by_hand():
    overflowing = descend(X, Y, 1e4, 200, l2=100.0)
    assert np.isnan(overflowing[-1]).any()
    assert explorer.check(X, Y, overflowing, 1e4, 100.0).cause is None
    by_hand = [np.zeros(3)]
    for _ in range(80):
        by_hand.append(descend(X, Y, 0.01, 1, start=by_hand[-1])[1].round(3))
    assert explorer.check(X, Y, by_hand, 0.01).cause is None


@pytest.mark.parametrize("steps", [[1, 51, 101, 151], [0, 1, 51, 101], [0, 50, 100, 150, 170]])
def test_unnumbered_thetas_may_be_many_steps_apart(steps):
    thetas = np.array(descend(X, Y, 0.02, 170))[steps]
    found = explorer.check(X, Y, str(thetas), 0.02)
    assert found.cause is None
    assert "50 steps apart" in found.message


@pytest.mark.parametrize("slip", ["wrong_sign", "other_alpha", "intercept_not_updated"])
def test_a_slip_is_named_across_numbered_gaps(slip):
    thetas = dict(list(enumerate(descend(X, Y, 0.05, 60, slip)))[::20])
    found = explorer.check(X, Y, thetas, 0.05)
    assert (found.step, found.cause) == (20, slip)
    assert found.message.startswith("Steps 1 to 20")


def test_a_slip_that_hides_in_the_rounding_adds_up():
    thetas = np.round(descend(X, Y, 0.001, 100, "wrong_sign"), 3)
    assert abs(np.diff(thetas, axis=0)).max() < 0.0011
    assert explorer.check(X, Y, thetas, 0.001).cause == "wrong_sign"


def test_the_first_wrong_step_is_shown_with_its_arithmetic():
    thetas = RIGHT[:4] + descend(X, Y, 0.3, 5, "sum_not_mean", start=RIGHT[3])[1:]
    found = explorer.check(X, Y, thetas, alpha=0.3)
    assert (found.step, found.cause) == (4, "sum_not_mean")
    np.testing.assert_allclose([found.expected[0], found.got[0]], [RIGHT[4], thetas[4]])
    for working, after in zip(found.workings[1:], (RIGHT[4], thetas[4]), strict=True):
        cells = [[float(cell.replace("−", "-")) for cell in row[1:]] for row in working.rows[1:]]
        before, slope, shown = np.transpose(cells)
        np.testing.assert_allclose([shown, before - 0.3 * slope], [after, after], atol=1e-3)
    assert "m = 40" in found.message and "Your step 4" in str(found)


def test_other_faults_are_unknown_and_another_alpha_is_found():
    found = explorer.check(X, Y, [*RIGHT[:3], RIGHT[3] + [0, 0.01, 0], *RIGHT[4:]], alpha=0.3)
    assert (found.step, found.cause) == (3, "unknown")
    found = explorer.check(X, Y, [*RIGHT[:3], [np.nan] * 3], alpha=0.3)
    assert (found.step, found.cause) == (3, "unknown") and "no longer a number" in found.message
    for alpha in (0.03, 3):
        found = explorer.check(X, Y, RIGHT, alpha=alpha)
        assert found.cause == "other_alpha" and "α = 0.3," in found.message


def test_an_intercept_that_is_last_is_pointed_out():
    for thetas, cause in ((RIGHT, None), (UPHILL, "wrong_sign")):
        found = explorer.check(X, Y, np.roll(thetas, -1, axis=1), alpha=0.3)
        assert found.cause == cause and "intercept last" in found.message


def test_the_other_class_may_be_the_positive_one():
    found = explorer.check(X, np.where(Y, "admitted", "refused"), RIGHT, alpha=0.3)
    assert found.cause is None and "other class" in found.message


def test_a_slip_that_the_rounding_hides_is_not_called_right():
    thetas = np.round(descend(X, Y, 0.05, 8, "penalised_intercept", l2=0.1), 3)
    found = explorer.check(X, Y, thetas, 0.05, 0.1)
    assert found.cause is None and found.headline == "No slip shows in 8 steps"
    assert "the intercept is penalised" in found.message


def test_polynomials_a_column_of_ones_and_softmax():
    a, b = X.T
    curved = descend(np.column_stack([a, b, a * a, a * b, b * b]), Y, 0.05, 5, "no_sigmoid")
    assert explorer.check(X, Y, curved, 0.05, degree=2).cause == "no_sigmoid"
    ones = np.column_stack([np.ones(40), X])
    assert explorer.check(ones, Y[:, None], RIGHT, 0.3).cause is None
    labels = np.arange(40) % 4
    for m, cause in ((40, None), (1, "sum_not_mean")):
        thetas = [np.zeros((3, 4))]
        for _ in range(5):
            p = np.exp(ones @ thetas[-1])
            errors = p / p.sum(axis=1, keepdims=True) - np.eye(4)[labels]
            thetas.append(thetas[-1] - 0.02 * ones.T @ errors / m)
        assert explorer.check(X, labels, "\n".join(map(str, thetas)), 0.02).cause == cause


def test_zeros_that_were_left_off_cost_no_precision():
    errors = read_trace("[0. 0. 0.]\n[0.1 1.20092166 0.]\n[0.12345678 1.5 0.]", 3).errors
    assert errors.max() < 1e-7


def test_the_start_and_the_end_may_have_more_digits_than_the_rest():
    thetas = descend(X, Y, 0.1, 6, start=np.array([1, 2, 3]) / 70)
    assert explorer.check(X, Y, [thetas[0], *np.round(thetas[1:-1], 3), thetas[-1]]).cause is None


@pytest.mark.parametrize(
    ("thetas", "complaint"),
    [
        ("", "no θ"),
        ([], "no θ"),
        ("cost 0.69\ncost 0.5", "no θ"),
        (RIGHT[:1], "only one θ"),
        ([theta[1:] for theta in RIGHT[:6]], "2 numbers, but this model has 3"),
        ([np.zeros((4, 1)) + k for k in range(3)], "4 numbers, but"),
        ("\n".join(str(np.zeros((2, 1)) + k) for k in range(3)), "2 numbers, but"),
        ("1 2 3 4 5\n1 2 3 4 5", "5 numbers, but"),
        ("[1 2 3]\n[1 2]\n[1 2 3]", "incomplete"),
        (str(np.ones((2000, 3))), "left out"),
        ([RIGHT[-1]] * 5, "theta.copy"),
        ("step 0 [0 0 0]\nstep 1000000000 [1 1 1]", "too many steps apart"),
        ("step 1 [0 0 0]\nstep 2 [1 1 1]\nstep 1 [0 0 0]", "one run"),
        ([[np.nan] * 3, [0] * 3], "not finite"),
        ("absent.txt", "Cannot open absent.txt"),
        ([[None] * 3] * 2, "same array"),
        ([[None, 1, 2], [1, 2, 3]], "numbers only"),
        (3, "must be a list"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_unusable_thetas_are_refused_by_name(thetas, complaint):
    with pytest.raises(ValueError, match=complaint):
        explorer.check(X, Y, thetas, alpha=0.3)


def test_the_command(tmp_path, capsys):
    table, text, array = (str(tmp_path / name) for name in ("x.csv", "out.txt", "thetas.npy"))
    np.savetxt(table, np.column_stack([X, Y]), delimiter=",")
    (tmp_path / "out.txt").write_text(FORMS["log"](UPHILL), encoding="utf-16")
    np.save(array, RIGHT)
    assert main(["check", table, array, "--alpha", "0.3"]) == 0
    assert "Right, over 6 steps" in capsys.readouterr().out
    assert main(["check", table, text, "--alpha", "0.3", "--json"]) == 1
    found = json.loads(capsys.readouterr().out)
    assert (found["step"], found["cause"]) == (1, "wrong_sign")
    assert main(["check", table, text]) == 2
    assert main(["check", table, text, "--alpha", "0.3", "--optimizer", "newton"]) == 2
    assert "only plain gradient descent" in capsys.readouterr().err


@pytest.mark.parametrize("around", ["{}", "```csv\n{}```", "{},,,\n"])
def test_numbered_columns_go_by_their_names(around):
    table = pd.DataFrame(RIGHT, columns=["theta0", "theta1", "theta2"])
    text = around.format(table[["theta2", "theta0", "theta1"]].to_csv(index_label="step"))
    found = explorer.check(X, Y, text, alpha=0.3)
    assert found.cause is None and "intercept last" not in found.message


TABLE = frame(UPHILL).round(6).assign(cost=0.5).to_csv(index_label="step")
HEADER, *BODY = TABLE.splitlines(keepends=True)
BARE = frame(UPHILL).round(6).to_csv(index=False, header=False)
SAVED = {
    "a title": "Descent of 4 May, α = 0.3\n\n" + TABLE,
    "a padded title": "My θs,,,,\n,,,,\n" + TABLE,
    "a title and no header": "My descent\n" + BARE,
    "a title above spaces": "My descent of last night\n" + BARE.replace(",", " "),
    "a row of means": TABLE + "Mean,1,2,3,0.5\n",
    "a named separator": "sep=;\n" + TABLE.replace(",", ";"),
    "decimal commas": TABLE.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": frame(UPHILL).round(6).to_csv(decimal=","),
    "capitals and spaces": TABLE.upper().replace("THETA", "THETA ").replace(",", ", "),
    "empty rows": TABLE.replace("\n", "\r\n,,,,\r\n"),
    "empty columns": TABLE.replace("\n", ",,\n"),
    "a remark below": TABLE + "Stopped early\n",
    "no first cost": TABLE.replace(",0.5\n", ",\n", 1),
    "a column of words": frame(UPHILL).round(6).assign(note="not yet").to_csv(),
    "Markdown": "".join(f"|{row[:-1]}|\n" for row in [HEADER, "--,--\n", *BODY]).replace(",", "|"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_of_thetas_gives_what_a_clean_one_does(form):
    found = explorer.check(X, Y, SAVED[form], alpha=0.3)
    assert (found.step, found.cause) == (1, "wrong_sign")
    assert found.trace.thetas.tolist() == np.round(UPHILL, 6).tolist()


@pytest.mark.parametrize("text", [SAVED["decimal commas"], tidied(BARE), tidied(TABLE)], ids=len)
def test_a_project_may_hold_a_table_as_it_was_pasted(text):
    table = parse_table("x,y,c\n1.5,2.5,a\n2.5,0.5,b\n")
    document = Document(to_dataset(table, choose_columns(table)).dataset, Settings(descent=text))
    kept = decode_project(encode_project(Project(document))).document.settings.descent
    assert read_trace(kept, 3).thetas.tolist() == np.round(UPHILL, 6).tolist()


def spoilt(row, column, cell, **how):
    table = frame(RIGHT).astype(object)
    table.iloc[row, column] = cell
    return table.to_csv(**{"index_label": "step"} | how)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (spoilt(3, 1, "oops"), "Line 5 has “oops” in column “theta1”"),
        (spoilt(3, 0, "#REF!", sep=";", index=False), "Line 5 has “#REF!” in column “theta0”"),
        (spoilt(3, 1, "1.2.3", sep=" "), "Line 5 has “1.2.3” in column “theta1”"),
        (spoilt(6, 2, ""), "Line 8 has nothing in column “theta2”"),
        (spoilt(slice(None), 1, ""), "Line 2 has nothing in column “theta1”"),
        (spoilt(slice(None), 2, ""), "Line 2 has nothing in column “theta2”"),
        (
            spoilt(slice(2, None), 1, "", index=False, header=False),
            "Line 3 has nothing in column 2",
        ),
        (spoilt(3, 0, "x", index=False, header=False), "Line 4 has “x” in column 1"),
        (spoilt(0, 1, "O", index=False, header=False), "Line 1 has “O” in column 2"),
        (TABLE.replace("\n3,", "\n3,1,"), "Line 5 has 6 cells"),
        ("Gradient descent results\n" + BARE.replace(",", " "), r"\(descent, results\)"),
        (spoilt(slice(None), 1, "", header=False), "Each θ has 2 numbers, but"),
        (TABLE + TABLE, "Line 9 is the header again"),
        (frame(RIGHT).iloc[:, :2].to_csv(index_label="step"), r"2 numbers \(theta0, theta1\)"),
    ],
    ids=lambda value: value[:12],
)
def test_a_fault_in_a_table_of_thetas_is_named(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        explorer.check(X, Y, text, alpha=0.3)


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: "Starting from: " + "\n".join(rows),
        lambda rows: "".join(f"Cost after iteration {k}: 0.6\n{r}\n" for k, r in enumerate(rows)),
        lambda rows: "".join(f"ans =\n{row}\n" for row in rows),
        lambda rows: "".join(f"theta\n{row}\n" for row in rows),
        lambda rows: "".join(f"step {k} theta {row}\n" for k, row in enumerate(rows)),
        lambda rows: "start " + "\n".join(rows[:-1]) + f"\nfinal theta {rows[-1]}",
        lambda rows: "\n-----\n".join(rows),
        lambda rows: "".join(f"# step {k}\n{row}\n" for k, row in enumerate(rows)),
        lambda rows: "".join(f"the current theta\n{row}\n" for row in rows),
        lambda rows: "alpha = 0.3\n" + "\n".join(rows) + "\nDone after 6 steps",
        lambda rows: 'Loading "a\n' + "".join(f"theta {row}\n" for row in rows),
    ],
)
@pytest.mark.parametrize("separator", [" ", ", "])
def test_a_log_without_brackets_is_not_taken_for_a_table(write, separator):
    found = explorer.check(X, Y, write(BARE.replace(",", separator).splitlines()), alpha=0.3)
    assert found.trace.thetas.tolist() == np.round(UPHILL, 6).tolist()
