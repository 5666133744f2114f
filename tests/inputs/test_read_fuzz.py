"""Seeded random inputs: any file gives a result or a message, and a well-formed one the right result."""

import csv
import io
import json
import random
from collections import Counter

import pytest

from tests.caps import capped, result_or_message
from tests.inputs.sources.saved import counted

SEEDS = range(4)
EACH = 75
PIECES = [
    *("actual", "predicted", "score", "Actual \\ Predicted", "pred a", "Total", "recall", "label", "sep=;"),
    *(
        "",
        "",
        " ",
        "a",
        "a",
        "b",
        "b",
        "A",
        "0",
        "0",
        "1",
        "1",
        "2",
        "7",
        "0.5",
        "1,200",
        "-1",
        "9%",
        "1e999",
    ),
    *('"', '""', "'", "#", "# a", "---", "\\", "*", "[", "{", "\ufeff", "\0", "\x0c", "\x85", "²", "ß", "İ"),
]
CLASSES = [
    ["cat", "dog", "fox", "owl"],
    ["0", "1", "2", "3"],
    ["1", "2", "3", "4"],
    ["5", "10", "20", "50"],
    ["N", "Y", "NA", "None"],
    ["False", "True"],
    ["true positive", "false alarm", "real", "fake"],
    ["a, b", "c; d", 'e "f"', "#g"],
]
LIKE_HEADERS = ["label", "prediction", "gold", "target"]
NOTES = ["", "plain", "a, b; c", 'said "no"', "two\nlines", "tab\there", "# x", "c:\\dir\\", '\\"', "1,5"]


def written(rows, rng):
    """The rows with a random dialect, title, margin, blank lines and spare separators."""
    left, right = [""] * rng.choice([0, 0, 0, 1]), [""] * rng.choice([0, 0, 0, 2])
    rows = [left + row + right for row in rows]
    width = len(rows[0])
    for _ in range(rng.choice([0, 0, 2])):
        rows.insert(rng.randrange(len(rows) + 1), rng.choice([[], [""] * width]))
    if rng.random() < 0.3:
        rows.insert(0, [rng.choice(["Results", "Run 7, May"])] + [""] * rng.choice([0, width - 1]))
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    line_end = rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=rng.choice(",,;\t|"), quoting=quoting, lineterminator=line_end).writerows(rows)
    return rng.choice(["", "\ufeff"]) + text.getvalue()


def saved_predictions(rng):
    classes = rng.choice([*CLASSES, LIKE_HEADERS])
    pairs = [(classes[0],) * 2] + [tuple(rng.choices(classes, k=2)) for _ in range(rng.randrange(8))]
    header = [rng.choice(["y_true", "Actual", "truth"]), rng.choice(["y_pred", "Predicted"]), "note", ""]
    rows = [header] + [[*pair, rng.choice(NOTES), str(at)] for at, pair in enumerate(pairs)]
    order = [0, 1, *rng.sample([2, 3], rng.randrange(3))]
    rng.shuffle(order)
    return written([[row[at] for at in order] for row in rows], rng), Counter(pairs)


def saved_matrix(rng):
    classes = rng.choice(CLASSES)[: rng.randint(2, 4)]
    counts = {(a, b): rng.randrange(40, 99) if a == b else rng.randrange(4) for a in classes for b in classes}
    columns = rng.sample(classes, len(classes))
    body = [[label, *(counts[label, column] for column in columns)] for label in classes]
    if rng.random() < 0.3:
        columns.append("Total")
        body = [[*row, sum(row[1:])] for row in body]
    if rng.random() < 0.3:
        body.append(["Total", *map(sum, list(zip(*body, strict=True))[1:])])
    zero = rng.choice(["0", "0", "", "-"])
    rows = [[rng.choice(["", "Actual", "class"]), *columns], *([str(c or zero) for c in row] for row in body)]
    return written(rows, rng), +Counter(counts)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("make", "options"), [(saved_predictions, {}), (saved_matrix, {"rows": "actual"})])
def test_any_way_of_saving_gives_the_same_counts(save, seed, make, options):
    rng = random.Random(seed)
    for _ in range(EACH):
        text, expected = make(rng)
        with capped():
            assert counted(save(text), **options) == expected, text


def jumble(rng):
    if rng.random() < 0.5:
        text = rng.choice([saved_matrix, saved_predictions])(rng)[0]
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice([*PIECES, *",\n\r"]) + text[at + rng.randrange(6) :]
        return text
    width, separator = rng.randint(1, 5), rng.choice(",;\t| ")
    rows = (rng.choices(PIECES, k=width + rng.choice([0, 0, 0, 1, -1])) for _ in range(rng.randint(1, 6)))
    return "\n".join(map(separator.join, rows))


def nested(rng, depth=3):
    size = rng.randrange(4)
    if depth == 0 or rng.random() < 0.1:
        return rng.choice([*PIECES, 1, 2, 0.5, None, True, "\ud800"])
    if rng.random() < 0.5:
        return [nested(rng, depth - 1) for _ in range(size)]
    keys = rng.choices(
        ["actual", "predicted", "columns", "data", "labels", "a", "A", "", '"', "\ud800"], k=size
    )
    return {key: nested(rng, depth - 1) for key in keys}


def jumbled_json(rng):
    return "\n".join(json.dumps(nested(rng, rng.randint(1, 3))) for _ in range(rng.choice([1, 1, 3])))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("make", "name"), [(jumble, "a.csv"), (jumbled_json, "a.json")])
def test_any_file_gives_a_result_or_a_message(save, seed, make, name):
    rng = random.Random(seed)
    for _ in range(EACH):
        with result_or_message():
            assert counted(save(make(rng), name), rows=rng.choice([None, "actual"]), missing="drop")
