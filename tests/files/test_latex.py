"""The equation as LaTeX. Where pdfLaTeX is installed, it is compiled too."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.files.latex import equation_latex
from explorer.model.hypothesis import Hypothesis
from explorer.model.modes import MODES
from explorer.model.predictors import Coding, Predictor
from explorer.model.sample import Sample
from explorer.model.scaling import learn_features
from explorer.model.terms import terms_up_to

POINTS = np.random.default_rng(0).normal(size=(30, 2)) * [30, 0.2] + [100, 3]


def hypothesis_of(mode="binary", degree=1, classes=2, weights=None):
    """With those weights in the data's units, or with random scaled ones."""
    features, _ = learn_features(
        Sample(POINTS, *[np.arange(len(POINTS))] * 2), terms_up_to(degree), True
    )
    shape = (1 if mode == "binary" else classes, len(features.terms))
    theta = np.random.default_rng(1).normal(size=shape)
    if weights:
        theta = features.from_data_units(np.array(weights, dtype=float))
    return Hypothesis(features, theta, MODES[mode], tuple(range(classes)))


def test_a_binary_equation_is_in_the_datas_units():
    hypothesis = hypothesis_of(degree=2, weights=[[-1.5, 2, -3, 2.5e-7, 1, -4]])
    assert equation_latex(hypothesis, ["Fail", "Pass"]).split("\n") == [
        r"\begin{align*}",
        r"  h = P(\text{Pass}) &= g\bigl(-1.5 + 2\,x_1 - 3\,x_2 + 2.5 \times 10^{-7}\,x_1^{2}"
        r" + 1\,x_1x_2 - 4\,x_2^{2}\bigr) \\",
        r"  g(z) &= \frac{1}{1 + e^{-z}}",
        r"\end{align*}",
    ]


@pytest.mark.parametrize(
    ("mode", "line"),
    [
        ("ovr", r"h(\text{B}) &= g\bigl(-1.2 + 3\,x_1 - 4\,x_2\bigr) \\"),
        ("softmax", r"z(\text{B}) &= -1.2 + 3\,x_1 - 4\,x_2 \\"),
    ],
)
def test_each_class_has_its_own_line(mode, line):
    hypothesis = hypothesis_of(mode, weights=[[1, 1, 1], [-1.234, 3, -4]])
    assert equation_latex(hypothesis, "AB", digits=2).split("\n")[2].strip() == line


def test_a_long_sum_is_broken_over_lines_and_loses_no_term():
    hypothesis = hypothesis_of(degree=10)
    latex = equation_latex(hypothesis, "AB", digits=17)
    assert latex.count(r"\qquad") > 20
    assert r"x_1^{10}" in latex
    body = latex[latex.index(r"\bigl(") + 6 : latex.index(r"\bigr)")]
    body = re.sub(r" \\times 10\^\{(-?\d+)\}", r"e\1", body)
    body = re.sub(r"\\,\S+|\\\\|&\\qquad", "", body).replace("+ ", "+").replace("- ", "-")
    assert list(map(float, body.split())) == hypothesis.weights[0].tolist()


def test_a_name_that_pdflatex_cannot_set_moves_to_a_comment():
    latex = equation_latex(hypothesis_of("ovr"), ["Éducação", "猫"])
    assert latex.startswith("% class 2 is '猫'\n")
    assert r"\text{Éducação}" in latex and r"\text{class 2}" in latex


@given(st.text() | st.text("\\{}$&#^_~%\n\r )=(a"))
def test_names_stay_text(name):
    lines = equation_latex(hypothesis_of(), ["A", name]).splitlines()
    code = "\n".join(line for line in lines if not line.startswith("%"))
    text = re.search(r"P\(\\text\{(.*)\}\) &= g", code)[1]
    escapes = r"\\[#$%&_{}]|\\text[a-z]+\{\}|\\texttt\{\\symbol\{34\}\}|\{\}|\$(-|\\le|\\ge)\$"
    assert not set(re.sub(escapes, "", text)) & set("\\{}$&#^_~%")
    assert code.count(r"\begin{align*}") == code.count(r"\end{align*}") == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdfLaTeX is not installed")
def test_it_compiles_and_fits_the_page(tmp_path):
    equations = [
        equation_latex(hypothesis_of(mode, degree, 3 - (mode == "binary")), ["a", "virginica", "c"])
        for mode in ("binary", "ovr", "softmax")
        for degree in (1, 2, 3, 6, 10)
    ]
    names = [f"a{character}b" for character in [*map(chr, range(0x190)), *"–—‘’“”…€−≤≥猫α"]]
    simple = hypothesis_of()
    equations += [equation_latex(simple, ["", name]) for name in [*names, "", r"\end{align*}"]]
    body = "\n\n".join(equations)
    (tmp_path / "equations.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "equations.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "equations.log").read_text(errors="replace")
    assert re.findall("^(?:!|Overfull|Missing character).*", log, re.MULTILINE) == []
    assert done.returncode == 0


def test_indicators_and_dates_are_explained_under_the_equation():
    hypothesis = hypothesis_of()
    coding = Coding((Predictor("in_debt", ("no", "50%")), Predictor("日", date=True)))
    latex = equation_latex(hypothesis, ["A", "B"], coding=coding)
    assert r"x_{1} &= \text{1 if in\_debt = 50\%, else 0}" in latex
    assert latex.startswith("% x_2 is '日, in days since 1970-01-01'\n")
    assert "x_{1}" not in equation_latex(hypothesis, ["A", "B"], coding=Coding.numeric(2))
