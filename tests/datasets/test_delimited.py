import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from facesr.datasets.tables import number, read_table
from facesr.errors import InputError

COLUMNS = ["path", "subject"]
ROWS = [{"path": "李/a b.png", "subject": "007"}, {"path": "Zoë, 2.png", "subject": "NA"}]
TEXT = 'Path{0}Subject\r\n李/a b.png{0}007\r\n\r\n"Zoë, 2.png"{0}NA\r\n'


@pytest.mark.parametrize(
    ("start", "separator", "encoding"),
    [
        ("\ufeff", ";", "utf-8"),
        ("\ufeff", "\t", "utf-16-le"),
        ("\ufeff", "\t", "utf-16-be"),
        ("sep=;\r\n", ";", "utf-8"),
        ('"sep=:"\r\n', ":", "utf-8-sig"),
        ("Our faces, 2nd batch\r\n", ",", "utf-8"),
    ],
)
def test_what_excel_saves_gives_the_same_rows(start, separator, encoding, tmp_path):
    (path := tmp_path / "t.csv").write_bytes((start + TEXT.format(separator)).encode(encoding))
    first = 2 + start.count("\n")
    assert read_table(path, COLUMNS) == {first: ROWS[0], first + 2: ROWS[1]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("path,subject\nZoë,1".encode("cp1252"), "not UTF-8 text; save it as"),
        ("path,subject\na,1".encode("utf-16-le"), "no header with the columns path"),
        ("path,subject\na,1".encode("utf-16")[:-1], "not UTF-8"),
        ("path,subject\na,1".encode("utf-32"), "no header with the columns path"),
        (b'path,subject\na,1\nb,"2\nc,3\n', "line 3: a quotation mark is left open"),
        (b"path,subject,role,Role\na,1", "two columns are called role"),
        (b"path,subject\na,Smith, J\nb,1,,\nc,Roe, K", "line 2, 4: more cells"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(content, message, tmp_path):
    (path := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=rf"t\.csv.*{message}"):
        read_table(path, COLUMNS)


@given(st.lists(st.text("aé李,;|\"' 0", min_size=1).map(lambda text: f"x{text}x"), min_size=2))
def test_cells_come_back_as_written(tmp_path_factory, cells):
    path, rows = (
        tmp_path_factory.getbasetemp() / "cells.csv",
        list(zip(cells, cells[::-1], strict=True)),
    )
    for separator in ",;\t":
        csv.writer(text := StringIO(), delimiter=separator).writerows([COLUMNS, *rows])
        path.write_bytes(text.getvalue().encode("utf-16"))
        assert [tuple(row.values()) for row in read_table(path, COLUMNS).values()] == rows


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_may_have_either_decimal_mark(value):
    assert number(repr(value)) == number(f" {value!r} ".replace(".", ",").upper()) == value


@pytest.mark.parametrize("cell", ["", "nan", "-inf", "1e999", "1,234.5", "1_0", "1 2", "12px", "."])
def test_anything_else_is_not_a_number(cell):
    with pytest.raises(InputError, match="is not a number"):
        number(cell)
