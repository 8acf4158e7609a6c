"""A date is its days since 1970-01-01, however it is spelled, or else the doubt is named."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from explorer.files.tables import parse_table

EPOCH, DAY = datetime(1970, 1, 1), timedelta(days=1)


def column(*cells, **options):
    text = "when\tx\n" + "".join(f"{cell}\t1\n" for cell in cells)
    return parse_table(text, **options).columns[0]


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"),
        *("%m/%d/%y", "%d.%m.%y", "%y-%m-%d", "%d-%b-%y", "%d%b%Y", "%d %B %Y", "%b %d, %Y"),
        *("%A, %B %d, %Y", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%m/%d/%Y %I:%M:%S %p"),
        *("%d%b%Y:%H:%M:%S", "%a, %d %b %Y %H:%M:%S GMT"),
    ],
)
def test_a_date_is_read_as_the_standard_library_reads_it(form):
    chance = random.Random(0)
    texts = [(EPOCH + chance.uniform(0, 30_000) * DAY).strftime(form) for _ in range(400)]
    found = column(*texts, "NA")
    expected = [(datetime.strptime(text, form) - EPOCH) / DAY for text in texts]
    np.testing.assert_allclose(found.numbers, [*expected, np.nan], rtol=1e-15)
    assert (found.kind, found.cells(slice(400)), found.doubt) == ("date", texts, "")
    assert ("1969 to 2068" in found.note) == ("%y" in form)


def test_spellings_may_be_mixed_and_zones_are_taken_off():
    zoned = "1970-01-03T01:30:00-04:30"
    found = column("2nd Jan. 1970", " 1970-1-2 ", "1970年1月2日", "Sept 1, 1969", zoned)
    assert found.numbers.tolist() == [1, 1, 1, -122, 2.25]
    assert datetime.fromisoformat(zoned).astimezone(UTC).hour == 6


def test_a_day_that_the_calendar_lacks_is_not_a_date():
    found = column("2024-02-29", "2000-02-29", "2024-12-31", "2023-02-29", "2024-13-01")
    assert np.isnan(found.numbers).tolist() == [False, False, False, True, True]


def test_the_order_of_day_and_month_is_never_guessed():
    found = column("01/01/2024", "01/02/2024", "03/04/2024")
    assert np.isnan(found.numbers).all()
    assert "“01/02/2024”, are ambiguous: they could be day/month/year or month/day" in found.doubt
    assert found.doubt.endswith("(--dates dmy or --dates mdy).")
    assert [column("01/02/1970", dates=order).numbers[0] for order in ("dmy", "mdy")] == [31, 1]
    assert column("70/01/02", dates="ymd").numbers[0] == 1
    assert column(*["01/02/1970"] * 999, "13/02/1970", "01/02/1970").numbers[0] == 31
    assert column("13/02/1970", "14/02/1970", "15/02/1970", "02/16/1970").doubt


@pytest.mark.parametrize("cell", ["1.2.10", "555-12-3456", "12:30", "1-5", "3 red 2024", "May"])
def test_other_text_is_no_date(cell):
    assert column(cell, cell).kind == "text"


def test_arff_declares_the_order(read):
    table = read(
        '@relation r\n@attribute a date "dd/MM/yyyy"\n@attribute b DATE yyyyMMdd\n'
        "@attribute c date\n@data\n01/02/1970,19700201,1970-02-01T12:00:00\n"
    )
    assert [(c.kind, *c.numbers) for c in table.columns] == [("date", d) for d in (31, 31, 31.5)]


def test_a_workbook_has_dates(read, ods):
    table = read(
        ods([["when", "x"], [datetime(1970, 2, 1, 6), 1], [datetime(1970, 2, 1).date(), 2]])
    )
    assert (table.columns[0].kind, table.columns[0].numbers.tolist()) == ("date", [31.25, 31])
