"""However a column is read, each number is the one that `float` gives, bit for bit."""

import math
import random
from decimal import Decimal

import numpy as np
import pytest

from explorer.files.tables import parsing
from explorer.files.tables.numerals import number
from explorer.files.tables.parsing import numbers
from explorer.files.tables.rows import Rows


def column(texts):
    return Rows.of(enumerate([text] for text in texts)).column(0)[0]


def any_digits(chance):
    digits = "0" * chance.randint(0, 4) + str(chance.getrandbits(chance.randint(1, 70)))
    cut = chance.randint(0, len(digits))
    body = chance.choice([digits, f"{digits[:cut]}.{digits[cut:]}"])
    exponent = chance.choice(["", f"e{chance.randint(-25, 25):+03}"])
    return chance.choice(["", "-", "+"]) + body + exponent


def nearly_half_way(chance):
    low = chance.random() * 10 ** chance.randint(-5, 19)
    middle = (Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2
    return format(Decimal(format(middle, f".{chance.randint(16, 19)}g")), "f")


def padded(chance):
    return chance.choice([" -0", f" {chance.gauss(0, 1e30)!r} ", f"{chance.random():.30f}"])


@pytest.mark.parametrize("write", [any_digits, nearly_half_way, padded])
@pytest.mark.parametrize("mark", ".,")
def test_a_column_is_rounded_as_float_rounds(write, mark):
    chance = random.Random(0)
    texts = [write(chance) for _ in range(10_000)]
    found = numbers(column([text.replace(".", mark) for text in texts]), mark)
    assert found.tobytes() == np.array([float(text) for text in texts]).tobytes()


@pytest.mark.parametrize("form", ["{!r}", "{:.18e}", "{:.2f}", "{:.0f}", "{:+.17g}", "{:025.18f}"])
@pytest.mark.parametrize("mark", ".,")
def test_what_programs_write_is_read_a_column_at_a_time(form, mark, monkeypatch):
    asked = []
    monkeypatch.setattr(parsing, "number", lambda *cell: asked.append(cell) or number(*cell))
    texts = [form.format(value) for value in np.random.default_rng(0).normal(size=1000).tolist()]
    found = numbers(column(["NA", "", *(text.replace(".", mark) for text in texts)]), mark)
    assert found.tobytes() == np.array([math.nan, math.nan, *map(float, texts)]).tobytes()
    assert len(asked) < 10


@pytest.mark.parametrize("odd", ["1_000", "inf ", "-0", "1,5", "1 2", " ", "1e999", "[1", "1\0"])
@pytest.mark.parametrize("plain", ["2", "+2"])
def test_one_odd_cell_among_plain_ones_is_read_as_it_is_alone(odd, plain):
    expected = np.array([2, number(odd), 2])
    assert numbers(column([plain, odd, plain]), ".").tobytes() == expected.tobytes()


def test_a_column_of_scraps_is_read_as_its_cells_are():
    chance = random.Random(0)
    texts = ["".join(chance.choices("0159..,-+eE é", k=chance.randint(0, 7))) for _ in range(9000)]
    np.testing.assert_array_equal(numbers(column(texts), "."), [number(text) for text in texts])


@pytest.mark.parametrize("mark", ".,")
def test_a_column_of_dressed_scraps_is_read_as_its_cells_are(mark):
    chance = random.Random(0)
    pieces = [*"0123456789.,.,-+ '$€%()−²５\xa0\0e", "000", "125", "R$", "1234567", " " * 130]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 7))) for _ in range(20_000)]
    expected = np.array([number(text, mark) for text in texts])
    assert numbers(column(texts), mark).tobytes() == expected.tobytes()


@pytest.mark.parametrize("form", ["${:,.2f}", "{:,.2f}\xa0€", "{:,.2f}", "{:.2f}%"])
@pytest.mark.parametrize("mark", ".,")
def test_amounts_are_exact_without_a_call_for_each_cell(form, mark, monkeypatch):
    asked = []
    monkeypatch.setattr(parsing, "number", lambda *cell: asked.append(cell) or number(*cell))
    cents = np.random.default_rng(0).integers(-(10**7), 10**7, 10_000)
    marks = str.maketrans(".,", ".," if mark == "." else ",.")
    texts = [form.format(amount / 100).translate(marks) for amount in cents]
    expected = cents / (10_000 if "%" in form else 100)
    np.testing.assert_array_equal(numbers(column(texts), mark), expected)
    assert len(asked) < 1000


@pytest.mark.parametrize(
    ("text", "value"),
    [("(2.5)", -2.5), ("($1,200.50)", -1200.5), ("2,5-", -2.5), ("(1)", None), ("(-2.5)", None)],
)
def test_accountants_negatives_are_read(text, value):
    np.testing.assert_equal(number(text), math.nan if value is None else value)
