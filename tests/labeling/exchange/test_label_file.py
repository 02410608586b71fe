import io

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeling.exchange import tables
from labeling.exchange.label_file import BadFile, read_rows

HEADER = "concept,answer,video,start_s\n"


def read(text, encoding="utf-8", max_rows=10):
    rows = read_rows(io.BytesIO(text.encode(encoding)), encoding=encoding, max_rows=max_rows)
    return [(row.concept, row.answer, row.video, row.start_s) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "Café,yes,a.mp4,1234.5",
        '\ufeff"concept","answer","video","start_s"\r\n"Café","yes","a.mp4","1234.5"\r\n',
        "sep=;\nConcept;Answer;Video name;Start (s)\nCafé;TRUE;a.mp4;1.234,5\n;;;\n",
        "My labels\r\r time \tvideo\tnote\tanswer\tconcept\r0:20:34.5\t a.mp4 \tx\tY\tCafé\r",
        HEADER + '\nCafé, 1, a.mp4, "1,234.50",,\n' + HEADER,
    ],
)
def test_files_as_people_save_them_give_the_same_row(text):
    assert read(text) == [("Café", "yes", "a.mp4", 1234.5)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_when_named_and_refused_otherwise(encoding):
    text = HEADER + "Café,no,a.mp4,1"
    assert read(text, encoding) == [("Café", "no", "a.mp4", 1)]
    with pytest.raises(BadFile, match="CSV UTF-8"):
        read_rows(io.BytesIO(text.encode(encoding)), encoding="utf-8", max_rows=10)


def test_other_times_settle_what_a_comma_means():
    assert [row[3] for row in read(HEADER + 'a,no,v,"2,002"\na,no,v,"0,5"')] == [2.002, 0.5]
    assert [row[3] for row in read(HEADER + 'a,no,v,"2,002"\na,no,v,0.5')] == [2002, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No header"),
        ("concept,answer\na,yes", "add a clip_id"),
        ("concept,answer,time,start\n", "two columns"),
        (HEADER + "a,yes,v,1\na,maybe,v,1", "Line 3: 'maybe' is not an answer"),
        (HEADER + "a,yes,v,soon", "Line 2: 'soon' is not a time"),
        (HEADER + "a,yes,v,-1", "not a time"),
        (HEADER + "a,yes,v,1e999", "not a time"),
        (HEADER + 'a,yes,v,"1,234"', "decimals or thousands"),
        (HEADER + "a,yes,v,1,5", "more cells"),
        (HEADER + 'a,yes,"v,1\na,no,v,2', "Line 2 is not valid CSV"),
        (HEADER + "a\0,yes,v,1", "null character"),
        (HEADER + "a,yes,v,1\n" * 11, "more than 10 rows"),
        ("concept,answer,clip_id\na,yes,1.5", "whole number"),
        ("concept,answer,video,start,end\na,yes,v,5,4", "no start before it"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadFile, match=cause):
        read(text)


@given(st.text("'=+-@ \t\ra1", max_size=5))
def test_escaped_text_is_no_formula_and_can_be_read_back(text):
    [escaped] = tables.escaped(pa.array([text])).to_pylist()
    assert not escaped.lstrip().startswith(("=", "+", "-", "@"))
    assert tables.unescaped(escaped) == text
