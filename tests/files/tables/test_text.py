"""Text as people save or type it gives the same result as a clean file."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document.table import Roles
from explorer.files.tables import choose_columns, is_plain, parse_table, source, to_dataset
from explorer.files.tables.dialect import Dialect
from explorer.files.tables.splitting import split
from explorer.model.limits import Refusal

HEADER = "size,mass,kind\n"
ROWS = "1.5,2000.25,né\n-2.5,4,oui\n3,0.125,né\n4.75,1234567,oui\n0.5,8.5,oui\n"
CLEAN = HEADER + ROWS
POINTS = [[1.5, 2000.25], [-2.5, 4], [3, 0.125], [4.75, 1234567], [0.5, 8.5]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(form, text=CLEAN):
    lines = enumerate(text.splitlines())
    return "".join(form.format(*line.split(","), n=n or "") + "\n" for n, line in lines)


SAME = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": each_line("{:>8} {:>10}  {} "),
    "aligned by tabs": each_line("{}\t\t{}\t{}"),
    "aligned, decimal commas": EUROPEAN.replace(";", " "),
    "stray spaces": each_line(' {} , {} , "{}" '),
    "all quoted": each_line('"{}","{}","{}"'),
    "single quotes": each_line("{},{},'{}'"),
    "trailing separator": each_line("{},{},{},"),
    "lines end in a semicolon": each_line("{},{},{};"),
    "lines end in semicolons": each_line("{},{},{};;;") + ";;;\n",
    "quotes before semicolons": each_line('{},{},"{}";;\r'),
    "lines quoted whole before semicolons": each_line('"{},{},""{}""";;'),
    "semicolons after all but the last line": each_line("{},{},{}; ").rstrip("; \n"),
    "semicolons for a title's sake": "Results; spring\n" + each_line("{},{},{};"),
    "aligned lines end in a semicolon": each_line("{} {} {};"),
    "tabbed lines end in commas": each_line("{}\t{}\t{},,"),
    "decimal commas, lines end in commas": EUROPEAN.replace("\n", ",,\n"),
    "empty first column": each_line(",{},{},{}"),
    "label first": each_line("{2},{0},{1}"),
    "pandas index": each_line("{n},{},{},{}"),
    "R row names": each_line('"{n}" {} {} "{}"').removeprefix('"" '),
    "markdown": each_line("| {} | {} | {} |").replace("\n", "\n|---|---|---|\n", 1),
    "markdown in a page": "# Trial\n\nSome prose, with a comma.\n\n"
    + each_line("|{}|{}|**{}**|").replace("\n", "\n|-|:-:|-:|\n", 1),
    "markdown, no frame": each_line("{} | {} | {}").replace("\n", "\n-|:-:|-\n", 1),
    "grid": "+--+--+--+\n" + each_line("| {} | {} | {} |\n+--+--+--+"),
    "box": "┌─┬─┐\n" + each_line("│ {} ┆ {} ┆ {} │") + "└─┴─┘\n",
    "title above aligned text": "Trial in the east, 2 of 3\n" + each_line("{} {} {}"),
    "title of three words": "Seed trial results\n" + each_line("{} {} {}"),
    "title that begins with years": "2023 2024 seed trial\n" + each_line("{} {} {}"),
    "title with commas": "Seed trial, east side, second season\n" + CLEAN,
    "lines in quotes": each_line('"{}\t{}\t{}"'),
    "lines in quotes, with quotes": each_line('"{},{},""{}"""'),
    "survey": HEADER + 'How big?,How heavy?,Which?\n"{""Id"":1}","{""Id"":2}",{}\n' + ROWS,
    "survey with terse last row": HEADER + "How big?,How heavy?,Which one?\nid1,id2,id3\n" + ROWS,
    "details above": "Exported,today,Ann\n\n" + CLEAN,
    "ruled": each_line("{} {} {}").replace("\n", "\n--- --- ---\n", 1),
    "types": HEADER + "float,float,str\n" + ROWS,
    "rare units": HEADER + "furlongs,stone,text\n" + ROWS,
    "tibble": "# A tibble: 5 × 3\nsize mass kind\n<dbl> <dbl> <chr>\n"
    + each_line("{n} {} {} {}").partition("\n")[2],
    "code fence": f"```csv\n{CLEAN}```\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r").rstrip(),
    "decimal commas": EUROPEAN,
    "decimal commas, tabs": EUROPEAN.replace(";", "\t"),
    "thousands points": EUROPEAN.replace("2000", "2.000").replace("1234567", "1.234.567"),
    "thousands spaces": EUROPEAN.replace("2000", "2\u202f000"),
    "thousands commas": CLEAN.replace("2000.25", '"$2,000.25"'),
    "typed numbers": CLEAN.replace("-2.5", "−2.5").replace("0.5", "+.5").replace("0.125", "12.5%"),
    "title": "Results, spring 2024\nRows,5\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN + ",,\n  \n",
    "sep line": "sep=;\n" + EUROPEAN,
    "comments": '# a 5" disk, or two\n' + CLEAN.replace("3,", "# 9,9,x\n3,") + "% end\n",
    "NumPy header": "# " + CLEAN.replace(",", " "),
    "units": HEADER + "(cm),kg,\n" + ROWS,
    "group names": "body,,result\n" + CLEAN,
    "total": CLEAN + "Total,99,\n",
    "statistics": CLEAN + "Mean,9,9\nSD,1,1\nSource: a survey\n",
    "blank quoted row": CLEAN + '"","",""\n',
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).replace("oui\n", "oui\r", 1),
    "stray zero byte": EUROPEAN.replace("né", "né\0", 1),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_gives_the_same_result_as_a_clean_one(load, form):
    dataset = load(SAME[form]).dataset
    assert dataset.points.tolist() == POINTS
    assert (dataset.class_names, dataset.labels.tolist()) == (["né", "oui"], [0, 1, 0, 1, 1])
    assert (*dataset.axis_names, dataset.label_name) == ("size", "mass", "kind")


@pytest.mark.parametrize(
    "form", ["survey", "ruled", "types", "tibble", "grid", "box", "markdown, no frame"]
)
def test_further_header_rows_and_rules_are_not_rows_of_data(read, form):
    assert len(read(SAME[form])) == len(POINTS)


def test_a_title_above_aligned_rows_is_no_header(read):
    table = read("Seed trial in the east\n" + ROWS.replace(",", " "))
    assert (table.has_header, table.lines.tolist()) == (False, [2, 3, 4, 5, 6])


@pytest.mark.parametrize(
    "rows", ["low,red,no\nhigh,blue,yes\n" * 5, "2024-05-01,a\n2024-05-02,b\n"]
)
def test_a_table_with_no_numbers_keeps_its_first_row(read, rows):
    names = ",".join("pqr"[: rows.partition("\n")[0].count(",") + 1])
    for table in (read(rows), read(f"{names}\n{rows}")):
        assert len(table) == rows.count("\n")


def test_a_survey_with_no_numbers_may_have_a_row_of_questions(read):
    table = read("Q1,Q2\nDo you smoke?,Are you ill?\n" + "yes,no\nno,no\nyes,yes\n" * 4)
    assert (table.names, len(table)) == (("Q1", "Q2"), 12)


@pytest.mark.parametrize(
    "header",
    [
        "plot\tc\tx\tsite\nd\tno yes\tc\tstring\nignore\tclass\t\tmeta\n",
        "plot\tc\tx\tsite\ndiscrete\td\tcontinuous\ts\ni\tc\tunit=cm\tm\n",
        "Trial\n\nplot\tc\tx\tsite\nd\td\tc\ts\n\ni\tc\t\tm\n",
        "iD#plot\tcD#c\tC#x\tmS#site\n",
    ],
)
def test_orange_says_which_column_is_the_class_and_which_to_ignore(read, header):
    table = read(header + "7\tno\t1.5\tsouth\n9\tyes\t2.5\tnorth\n")
    assert (table.names, table.label, len(table)) == (("plot", "c", "x", "site"), 1, 2)
    assert [column.ignored for column in table.columns] == [True, False, False, True]


def test_a_printed_data_frame_is_read_only_if_it_is_whole(load):
    frame = pd.read_csv(io.StringIO(CLEAN))
    for printed in (frame, frame.rename_axis("id"), frame.set_axis([9, 2, 5, 7, 3])):
        dataset = load(printed.to_string()).dataset
        assert (dataset.points.tolist(), dataset.axis_names) == (POINTS, ("size", "mass"))
    dated = pd.DataFrame({"on": pd.to_datetime(["1970-01-02", "1970-01-03"]), "c": ["a", "b"]})
    assert parse_table(dated.to_string()).columns[1].numbers.tolist() == [1, 2]
    for shortened in ({"max_rows": 4}, {"max_cols": 2}, {"line_width": 20}):
        with pytest.raises(Refusal, match="printed data frame"):
            load(frame.to_string(**shortened))


def test_statas_missing_values_are_missing(load):
    imported = load(CLEAN + ".a,1,né\n1,2,.z\n")
    assert (list(imported.skipped), imported.dataset.class_names) == ([7, 8], ["né", "oui"])


def test_large_numbers_are_numbers_and_lost_digits_are_noted(read):
    rows = (f"{k}.5e16,{10**23 * k},{2**53 + k}\n" for k in range(1, 30))
    columns = read("a,b,c\n" + "".join(rows)).columns
    assert [(c.kind, c.numbers[0]) for c in columns] == [
        ("number", value) for value in (1.5e16, 1e23, 2**53)
    ]
    assert ["“9007199254740993” with more digits" in c.note for c in columns] == [0, 0, 1]
    assert not columns[1].note


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "año niños aprobó"),
        ("cp1252", "°C µm class"),
        ("cp1252", "price£ m² class"),
        ("cp1250", "výška váha třída"),
        ("cp1251", "тепло влага всход"),
        ("cp1253", "ύψος βάρος φύλο"),
        ("cp1254", "yaş ağırlık sınıf"),
        ("cp932", "身長 体重 性別"),
        ("cp949", "나이 체중 결과"),
        ("gb18030", "身高 体重 性别"),
    ],
)
def test_an_old_code_page_is_detected_and_named(read, encoding, words):
    table = read((words.replace(" ", ",") + "\n1.5,2,a\n3,4.5,b\n").encode(encoding))
    assert (table.names, table.reading.encoding) == (tuple(words.split()), encoding)


def test_an_encoding_may_be_chosen(read):
    assert read(CLEAN).reading.encoding is None
    table = read("גובה,c\n1,a\n".encode("cp1255"), encoding="Windows-1255")
    assert (table.names[0], table.reading.encoding) == ("גובה", "cp1255")
    assert read(CLEAN.encode("utf-8-sig"), encoding="UTF8").names[0] == "size"
    for name in source.ENCODINGS:
        assert read("x,c\n1,a\n".encode(name), encoding=name).reading.encoding == name
    for name in ("klingon", "zlib", ""):
        with pytest.raises(Refusal, match=r"There is no encoding.*cp1251"):
            read(CLEAN, encoding=name)
    with pytest.raises(Refusal, match=r"not utf-8 throughout.*--encoding"):
        read(CLEAN.encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("mark", ".,")
def test_a_pasted_table_needs_no_header(separator, mark):
    rows = ROWS.replace(",", "|").replace(".", "." if separator == "," else mark)
    table = parse_table(rows.replace("|", separator))
    dataset = to_dataset(table, choose_columns(table)).dataset
    assert table.names == ("Column 1", "Column 2", "Column 3")
    assert (dataset.points.tolist(), dataset.axis_names) == (POINTS, ("x₁", "x₂"))


@pytest.mark.parametrize("name", ["Größe", "é", "½ µm", "類別", "Класс", "👨‍💻 ✅", "EDUCAÇÃO"])
def test_utf8_is_never_taken_for_another_encoding(load, name):
    assert name in load(f"x,y,c\n1,2,{name}\n3,4,b\n").dataset.class_names


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ì\tb¸\t¡æ\n83\t0.65\tÈ\n", "cp1252"),
        ("Å;™;–\n27;0.36;Å\n", "utf-16-le"),
        ("“a”;한국어;Å\n55;0.46;Å\n", "utf-16-be"),
        ("coding: cp1252;é;c\n1;2;a\n", "utf-8"),
    ],
)
def test_symbols_keep_their_encoding(read, text, encoding):
    titles = [column.title for column in read(text.encode(encoding)).columns]
    assert "\t".join(titles) == text.split("\n")[0].replace(";", "\t")


def test_an_accent_far_down_a_file_settles_its_encoding(load):
    text = HEADER + "1.5,2.5,a\n" * 20_000 + "1,2,été\n"
    assert load(text.encode("cp1252")).dataset.class_names == ["a", "été"]


@pytest.mark.parametrize(("separator", "mark"), [";,", ";.", ",.", "|,"])
def test_a_separator_before_a_missing_class_is_not_padding(load, separator, mark):
    text = "x c\n1.5 \n2.5 a\n3.5 \n4.5 \n5.5 b\n6.5 \n"
    imported = load(text.replace(" ", separator).replace(".", mark))
    assert imported.dataset.points.tolist() == [[2.5], [5.5]]
    assert list(imported.skipped) == [2, 4, 5, 7]


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("1,5;2,5;a", ["1,5", "2,5", "a"]),
        ("1.5,2.5,a;b", ["1.5", "2.5", "a;b"]),
        ("1,5\t2,5\tno, never", ["1,5", "2,5", "no, never"]),
        ("1.5;ok, fine, so, it, goes;a", ["1.5", "ok, fine, so, it, goes", "a"]),
        ("1.5,2,Drama|War", ["1.5", "2", "Drama|War"]),
        ("1,5 2,5 3,5 a", ["1,5", "2,5", "3,5", "a"]),
        ("Group 1,36.89 €", ["Group 1", "36.89 €"]),
    ],
)
def test_the_separator_is_told_from_marks_inside_the_cells(row, cells):
    assert parse_table(f"{row}\n" * 3, header=False).preview(1) == [tuple(cells)]


def test_aligned_names_may_hold_single_spaces(load):
    imported = load("Exam 1   Exam 2   Result\n1.5   2.5   not in\n3.5   4   in\n2   1   in\n")
    assert imported.dataset.axis_names == ("Exam 1", "Exam 2")
    assert imported.dataset.class_names == ["in", "not in"]


def test_unusable_rows_are_listed_by_line(load):
    bad = 'NA,1,né\n\n1,,né\n1,2,"two\nlines",4\nabout 3,1,oui\n1,inf,oui\n1,2\n1,2,n/a\n'
    imported = load(CLEAN + bad + ROWS * 3)
    assert list(imported.skipped) == [7, 9, 10, 12, 13, 14, 15]
    assert len(imported.dataset) == 20


@pytest.mark.parametrize("first", ["oops,2.5,oui\n", ",2.5,oui\n", "1.5,2.5,\n"])
def test_a_bad_first_row_is_not_taken_for_a_header(load, first):
    imported = load(first + ROWS)
    assert (list(imported.skipped), imported.dataset.axis_names) == ([1], ("x₁", "x₂"))


def test_a_stray_quote_does_not_swallow_the_rows_below(load):
    with pytest.raises(Refusal, match="Line 7 has a quotation mark"):
        load(CLEAN + '1,2,"né\n' + ROWS)


def test_an_ambiguous_number_needs_the_decimal_mark_only_if_chosen(read, load):
    text = "pay;age;kind\n1.250;30;a\n2.500;41;b\n900;52;a\n"
    table = read(text)
    assert not is_plain(table)
    assert len(to_dataset(table, Roles((1,), 2)).dataset) == 3
    with pytest.raises(Refusal, match=r"Line 2: “1.250”.*1.25 or 1250.*--decimal"):
        to_dataset(table, Roles((0, 1), 2))
    assert load(text, decimal=",").dataset.points[:, 0].tolist() == [1250, 2500, 900]
    assert load(text, decimal=".").dataset.points[:, 0].tolist() == [1.25, 2.5, 900]
    assert load(text.replace("30", "30,5")).dataset.points[0].tolist() == [1250, 30.5]


@pytest.mark.parametrize(("separator", "mark"), ["\t.", "|.", ";,"])
def test_three_decimals_in_every_number_are_read_with_a_note(read, load, separator, mark):
    text = "x c\n1.250 a\n2.500 b\n-7.125 a\n".replace(" ", separator).replace(".", mark)
    imported = load(text)
    assert imported.dataset.points[:, 0].tolist() == [1.25, 2.5, -7.125]
    assert "is read as 1.25. If it means 1250" in imported.notes[0]
    assert not is_plain(read(text))
    assert not load(f"{text}0{mark}125{separator}b\n").notes
    with pytest.raises(Refusal, match="could be"):
        load(f"{text}900{separator}b\n")


def test_one_ambiguous_number_among_thousands_is_found(load):
    with pytest.raises(Refusal, match="Line 2003"):
        load("x;c\n" + "1;a\n2;b\n" * 1000 + "1;a\n1,234;a\n" + "1;a\n2;b\n" * 1000)


def test_a_late_comma_among_three_decimals_is_found(load):
    rows = "1.250,a\n2.500,b\n" * 1000
    assert load("x,c\n" + rows).dataset.points[0] == 1.25
    with pytest.raises(Refusal, match="could be"):
        load("x,c\n" + rows + '1.5,a\n"2,5",b\n' + rows)


def test_a_header_of_numbers_is_recognised_or_asked_about(load):
    rows = "1.5,2.5,0\n2.5,3.5,1\n0.5,1.5,0\n4.5,0.5,1\n"
    assert len(load("0,1,2\n" + rows).dataset) == 4
    assert load("2019,2020,label\n" + rows).dataset.axis_names == ("2019", "2020")
    with pytest.raises(Refusal, match="could be names or data"):
        load("10,20,30\n" + rows)
    assert len(load("10,20,30\n" + rows, header=True).dataset) == 4
    assert len(load("10,20,30\n" + rows, header=False).dataset) == 5


def test_unquoted_decimal_commas_between_commas_are_refused(load):
    with pytest.raises(Refusal, match="3 names"):
        load("x,y,c\n1,5,2,5,a\n3,5,4,5,b\n")


def test_chunks_may_end_anywhere(load, monkeypatch):
    monkeypatch.setattr(source, "CHUNK_SIZE", 7)
    text = (CLEAN + '1,2,"two\nlines"\n?,1,né\n').replace("\n", "\r\n")
    imported = load(text.encode("utf-16"))
    assert imported.dataset.points.tolist() == [*POINTS, [1, 2]]
    assert list(imported.skipped) == [9]


@given(
    st.lists(st.lists(st.text('ab,"\né', max_size=4).map("x{}".format), min_size=1), min_size=1),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_splitting_undoes_the_standard_library_writer(rows, quoting):
    stream = io.StringIO()
    csv.writer(stream, quoting=quoting, lineterminator="\n").writerows(rows)
    [block] = split([stream.getvalue().encode()], Dialect())
    assert list(block.texts()) == rows


@given(
    st.lists(st.floats(-1e99, 1e99), min_size=2, max_size=20),
    st.sampled_from(["{!r}", "{:.18e}", "{:+.5f}", "{:.25g}", "{:.150f}"]),
    st.sampled_from(".,"),
)
def test_numbers_are_rounded_as_float_rounds_them(values, form, mark):
    cells = [form.format(value) for value in values]
    text = "x;c\n" + "".join(f"{cell.replace('.', mark)};a\n" for cell in cells)
    found = parse_table(text, decimal=mark).columns[0].numbers
    np.testing.assert_array_equal(found, [float(cell) for cell in cells])
