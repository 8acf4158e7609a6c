"""A hypothesis as LaTeX that needs only amsmath."""

import re
import unicodedata
from collections.abc import Sequence

from explorer.files.wording import tidy_name, wrapped
from explorer.model.hypothesis import Hypothesis
from explorer.model.notation import equation_parts
from explorer.model.predictors import Coding

# In characters of the plain equation: what fits across the standard article's page.
_LINE_WIDTH = 66
_LINES_ON_A_PAGE = 25

_SIGMOID = r"g(z) &= \frac{1}{1 + e^{-z}}"
_SOFTMAX = r"P(k) &= \frac{e^{z(k)}}{\sum_j e^{z(j)}}"

_ESCAPES = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\symbol{34}}",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
}
# What pdfLaTeX sets with no further package: most of the Latin alphabets, and some punctuation.
_SETTABLE = (set(map(chr, [*range(0x20, 0x7F), *range(0xA1, 0x17F)])) | set("–—‘’“”…€−≤≥")) - set(
    "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų"
)


def equation_latex(
    hypothesis: Hypothesis, names: Sequence[str], digits: int = 5, coding: Coding | None = None
) -> str:
    """An `align*` environment, in the data's units.

    A name with a character that pdfLaTeX would stop at is set as "class 2", and a comment above
    the equation says which class that is. With a `coding`, it says what each x stands for, unless
    they are simply the two axes.
    """
    texts = list(map(tidy_name, names))
    comments = []
    for label in hypothesis.row_classes:
        if not set(texts[label]) <= _SETTABLE:
            comments.append(f"% class {label + 1} is {texts[label]!r}")
            texts[label] = f"class {label + 1}"

    plain = equation_parts(hypothesis, texts, digits)
    typeset = equation_parts(hypothesis, [_text(text) for text in texts], digits)
    width = _LINE_WIDTH - max(len(opening) for opening, _, _ in plain)
    lines = []
    for opening, pieces, closing in typeset:
        left, _, right = opening.rpartition(" = ")
        sums = [_mathematics(part) for part in wrapped(pieces, width)]
        sums[-1] += closing.replace(")", r"\bigr)")
        lines.append(f"{left} &= " + right.replace("(", r"\bigl(") + sums[0])
        lines += [r"&\qquad " + part for part in sums[1:]]
    lines.append(_SOFTMAX if hypothesis.mode.competing else _SIGMOID)
    for j, meaning in enumerate(_meanings(coding) if coding else [], 1):
        if set(meaning) <= _SETTABLE:
            lines.append(f"x_{{{j}}} &= {_text(meaning)}")
        else:
            comments.append(f"% x_{j} is {meaning!r}")

    equation = "\\begin{align*}\n  " + " \\\\\n  ".join(lines) + "\n\\end{align*}"
    if len(lines) > _LINES_ON_A_PAGE:
        equation = f"{{\\allowdisplaybreaks\n{equation}}}"
    return "\n".join([*comments, equation])


def _meanings(coding: Coding) -> list[str]:
    if len(coding.predictors) <= 2 and not any(p.levels or p.date for p in coding.predictors):
        return []
    meanings = []
    for name, (index, level) in zip(coding.names, coding.variables, strict=True):
        days = ", in days since 1970-01-01" * coding.predictors[index].date
        meanings.append(tidy_name(name + days if level is None else f"1 if {name}, else 0"))
    return meanings


def _text(name: str) -> str:
    escaped = "".join(_ESCAPES.get(character, character) for character in name)
    # TeX would join -- into a dash, and '' into a quotation mark.
    return r"\text{" + re.sub(r"([-'])(?=\1)", r"\1{}", escaped) + "}"


def _mathematics(summands: str) -> str:
    """From "− 2×10⁻⁷ x₁²x₂" to LaTeX."""
    latex = summands.replace(" x", r"\,x").replace("×", r" \times ")
    latex = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^{\g<0>}", latex)
    latex = re.sub("[₀-₉]{2,}", r"{\g<0>}", re.sub("[₀-₉]+", r"_\g<0>", latex))
    latex = unicodedata.normalize("NFKC", latex).replace("−", "-")  # ² and ₂ become 2
    return latex.replace("inf", r"\infty").replace("nan", r"\mathrm{NaN}")
