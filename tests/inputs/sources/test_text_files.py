import bz2
import csv
import gzip
import io
import lzma
import sys
import zipfile
from contextlib import ExitStack
from itertools import permutations

import pyarrow as pa
import pytest

from cmreport.errors import InputError
from cmreport.inputs.read import column_names, read
from cmreport.inputs.sources.delimited import STRETCH
from cmreport.inputs.sources.opened import file_table, open_files
from cmreport.settings import Settings
from tests.inputs.sources.saved import counted

BODY = "cat,cat\ncat,dog\ndog,dog\ndog,dog\n"
CLEAN = "actual,predicted\n" + BODY
PETS = {("cat", "cat"): 1, ("cat", "dog"): 1, ("dog", "dog"): 2}
LONG = 20_000
"""Enough rows to reach past what is sampled."""


def each_line(form, text=CLEAN):
    return "".join(form.format(*line.split(",")) + "\n" for line in text.splitlines())


SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": each_line("{:>10}{:>12}"),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "quoted": each_line('"{}","{}"'),
    "spaces around quotes": each_line(' "{}" , "{}" '),
    "header's case and spacing": " True Label , PREDICTED-label\n" + BODY,
    "title": "Pet model, March\n\n" + CLEAN,
    "title with a quote": 'The 5" model\n' + CLEAN,
    "padded title": "Pet model,\n,\n" + CLEAN,
    "comments": "# made by eval.py\n# actual, predicted\n" + CLEAN + "# done\n",
    "NumPy's header": "# " + CLEAN,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n,\n , \n"),
    "spare separators": each_line("{},{},,"),
    "spare separators in the body": "actual,predicted\n" + each_line("{},{},", BODY),
    "spare separator in the header": "actual,predicted,\n" + BODY,
    "empty first column": each_line(",{},{}"),
    "index": ",actual,predicted\n0,cat,cat\n1,cat,dog\n2,dog,dog\n3,dog,dog\n",
    "R's row names": (
        '"actual" "predicted"\n"1" "cat" "cat"\n"2" "cat" "dog"\n"3" "dog" "dog"\n"4" "dog" "dog"\n'
    ),
    "repeated names elsewhere": each_line("x,{},x,{}"),
    "joined files": "\ufeffactual,predicted\ncat,cat\ncat,dog\n\ufeffactual,predicted\ndog,dog\ndog,dog\n",
    "text with line breaks": "text,actual,predicted\n" + each_line('"a,""b""\nc;d",{},{}', BODY),
    "Spark's escapes": "text,actual,predicted\n" + each_line('"a \\"b\\", c",{},{}', BODY),
    "tabs and bare quotes": "text\tactual\tpredicted\n" + each_line('"so he said\t{}\t{}', BODY),
    "tabs and quotes that seem to pair": (
        'text\tactual\tpredicted\n"so\tcat\tcat\nhe said"\tcat\tdog\nx\tdog\tdog\ny\tdog\tdog\n'
    ),
    "Markdown": "| actual | predicted |\n|---|---|\n" + each_line("| {} | {} |", BODY),
    "code fence": f"```csv\n{CLEAN}```\n",
    "printed by pandas": "  actual predicted\n0  cat  cat\n1  cat  dog\n2  dog  dog\n3  dog  dog\n",
    "end-of-file mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_saved_counts_like_a_clean_one(save, text):
    assert counted(save(text)) == PETS


@pytest.mark.parametrize("oddity", ["\n", ",\n", "  \n", "\r\n", "actual,predicted\n", "# note\n", ",,,\n"])
def test_oddities_past_the_sample(save, oddity):
    text = CLEAN + BODY * LONG + oddity + BODY
    assert counted(save(text)) == {pair: n * (LONG + 2) for pair, n in PETS.items()}


@pytest.mark.parametrize(("first", "then"), list(permutations(["\n", "\r\n", "\r"], 2)))
def test_line_ends_that_change_past_the_sample(save, first, then):
    text = (CLEAN + BODY * LONG).replace("\n", first) + BODY.replace("\n", then) + BODY.replace("\n", first)
    assert counted(save(text)) == {pair: n * (LONG + 3) for pair, n in PETS.items()}


@pytest.mark.parametrize("before", [1, LONG])
@pytest.mark.parametrize("row", ["cat,dog,dog", "cat", 'cat,"dog'])
@pytest.mark.parametrize("after", ["", BODY])
def test_a_faulty_row_is_named_by_its_line(save, before, row, after):
    with pytest.raises(InputError, match=f"line {3 + 4 * before} of"):
        counted(save("Title\nactual,predicted\n" + BODY * before + row + "\n" + after))


@pytest.mark.parametrize(("odd", "rows"), [("# note\n", 0), ("cat,cat\r\n", 1), ("cat\n", None)])
def test_no_row_is_lost_where_threads_divide_the_file(save, odd, rows):
    path = save("actual,predicted\n" + f"{'x' * 499},{'x' * 499}\n" * (STRETCH // 1000) + odd + BODY)
    if rows is None:
        with pytest.raises(InputError, match="ragged"):
            counted(path)
    else:
        assert sum(counted(path).values()) == STRETCH // 1000 + rows + 4


@pytest.mark.parametrize("width", [3, 600])
def test_a_blank_row_is_no_case_but_a_row_without_labels_is(save, width):
    rest = ",1" * width
    text = each_line("{},{}" + rest) + "," * (width + 1) + "\n"
    assert counted(save(text)) == PETS
    with pytest.raises(InputError, match="line 7 of"):
        counted(save(f"{text},{rest}\n"))


@pytest.fixture(params=["", "# a note makes it irregular\n"], ids=["in place", "copied"])
def ending(request):
    return request.param


@pytest.mark.parametrize(
    "header", ["actual,predicted", " actual , predicted ", "actual\u00a0,predicted\u00a0"]
)
@pytest.mark.parametrize("again", ["{},{}", " {} , {} ", "\ufeff{},{}", '"{}","{}"', '\ufeff"{}","{}"'])
def test_a_repeat_of_the_header_is_no_case(save, header, again, ending):
    text = f"{header}\n{BODY}{again.format(*header.split(','))}\n{BODY}{ending}"
    assert counted(save(text)) == {pair: 2 * n for pair, n in PETS.items()}


def test_a_row_that_only_resembles_the_header_is_a_case(save, ending):
    pairs = [("actual", "cat"), ("cat", "predicted"), ("actual", "predicted?"), ("!", "!")]
    text = CLEAN + "".join(f"{actual},{predicted}\n" for actual, predicted in pairs) + ending
    assert counted(save(text)) == PETS | dict.fromkeys(pairs, 1)


@pytest.mark.parametrize("order", ["{0},{1},x", "{1},{0},x"])
@pytest.mark.parametrize("row", [",cat,", "cat,,", "\t,cat,", "cat, ,", ",,x"])
def test_a_row_that_lacks_a_label_is_not_blank(save, order, row, ending):
    path = save(f"{each_line(order)} ,\t,\n{row}\n{ending}")
    assert read(path, Settings(missing="drop")).source.rows_dropped == 1
    with pytest.raises(InputError, match="line 7 of"):
        counted(path)


@pytest.mark.parametrize(
    "row",
    ["1,0,0.5\n", "猫,犬,0.123456789\n", '{"actual": 1, "score": 0.5}\n'],
    ids=["short", "wide", "JSON"],
)
def test_the_number_of_rows_is_not_underestimated(save, row):
    path = save("actual,predicted,score\n" * ("{" not in row) + row * LONG)
    with ExitStack() as cleanup:
        table = file_table(open_files([str(path)], Settings(), cleanup), Settings(), cleanup)
        assert LONG <= table.text_rows <= 2 * LONG


@pytest.mark.parametrize("text", ["a;a;1,250\nb;b;2\n", "a\ta\t1,25\nb\tb\t2\n", 'a,a,"1,25"\nb,b,2\n'])
def test_decimal_commas(save, text):
    path = save(text[1].join(["actual", "predicted", "w\n"]) + text)
    assert read(path, Settings(weight="w")).counts.cells.tally.weight.tolist() == [1.25, 2]


def test_a_thousands_comma_is_not_taken_for_a_decimal_one(save):
    with pytest.raises(InputError, match="1,000"):
        counted(save("actual\tpredicted\tn\na\ta\t1,000\nb\tb\t2\n"), count="n")
    with pytest.raises(InputError, match=r"'1\.234' at line 2"):
        counted(save("actual;predicted;w\na;a;1.234\nb;b;12,5\n"), weight="w")


@pytest.mark.parametrize("before", [2, LONG])
@pytest.mark.parametrize("footer", ["Total,5,7", ",Accuracy:,93%", ",# made in May, by eval.py"])
def test_a_summary_under_the_table_is_not_a_case(save, before, footer):
    with pytest.raises(InputError, match=f"line {2 * before + 3} of .* summary"):
        counted(save("id,actual,predicted\n" + "a,0,1\nb,1,1\n" * before + f"\n{footer}\n"))


def test_words_of_summaries_can_be_data(save):
    assert sum(counted(save("word,actual,predicted\nthe,0,1\ntotal,1,1\n")).values()) == 2
    assert sum(counted(save("actual,predicted\ngood,good\naverage,good\n")).values()) == 2


def test_labels_keep_their_spelling(save):
    labels = ["NA", "null", "01", "1", "#1", "a,b", 'say "hi"', "two\nlines", "'; DROP", "חתול", "\\N", "1e3"]
    text = io.StringIO()
    csv.writer(text).writerows([["actual", "predicted"], *zip(labels, labels, strict=True)])
    assert counted(save(text.getvalue())) == {(label, label): 1 for label in labels}


@pytest.mark.parametrize("name", ['a"b', "a.b", "a'b", "*", "^a.*$", "a[0]", "select", "תווית", "1"])
def test_any_column_name_can_be_chosen(save, name):
    text = io.StringIO()
    csv.writer(text).writerow([name, "guess"])
    path = save(text.getvalue() + BODY)
    assert counted(path, actual=column_names(path, Settings())[0], predicted="guess") == PETS


def test_a_repeated_label_column_is_not_guessed(save):
    with pytest.raises(InputError, match="column 3"):
        counted(save("actual,predicted,predicted\ncat,cat,dog\n"))


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", data)
    return buffer.getvalue()


def zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped, zstd])
def test_compressed_files_are_read_only_when_whole(save, pack):
    assert counted(save(pack(CLEAN.encode()), "input.csv.gz")) == PETS
    packed = pack((CLEAN + BODY * LONG).encode())
    for size in (len(packed) // 2, len(packed) - 3):
        with pytest.raises(InputError, match="cut short"):
            counted(save(packed[:size], "input.csv.gz"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("before", [0, LONG])
def test_other_encodings_must_be_named(save, encoding, before):
    path = save((CLEAN + BODY * before + "café,café\n").encode(encoding))
    assert counted(path, encoding=encoding)["café", "café"] == 1
    with pytest.raises(InputError, match="--encoding"):
        counted(path)


@pytest.mark.parametrize("encoding", ["nonsense", "hex", ""])
def test_an_unknown_encoding(save, encoding):
    with pytest.raises(InputError, match="not a known encoding"):
        counted(save(CLEAN), encoding=encoding)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert counted("-") == PETS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("cat,dog\n" + CLEAN, "data above the header, at line 1"),
        ("\n ,\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8 text"),
        (CLEAN + "x" * 2_100_000 + ",a\n", "Line 6 .* limit"),
    ],
    ids=["empty", "sorted", "blank", "binary", "long line"],
)
def test_files_that_hold_no_table(save, content, message):
    with pytest.raises(InputError, match=message):
        counted(save(content))
