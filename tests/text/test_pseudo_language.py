"""With every catalogue word and every user's word in Greek letters, a Latin word bypassed the catalogue."""

import json
import re
import string
from html.parser import HTMLParser
from xml.etree import ElementTree

import click
import numpy as np
import pytest

import cmreport
from cmreport.formats import terminal
from cmreport.formats.markdown.blocks import document
from cmreport.formats.plain import card_text
from cmreport.text.catalogue import PLACEHOLDER, bundled

GREEK = str.maketrans(string.ascii_letters, "αβγδεζηθικλμνξοπρστυφχψωάέ" * 2)
RULES = {"require": ["accuracy>=0.99", "accuracy>=0.1 by τόπος"], "max_drop": ["accuracy=0.01"]}
# The product's name, the attached file's, rules as they are typed, and single letters such as p.
NOT_WORDING = re.compile(r"cmreport|[\w-]*model-card\.html|(max-drop )?accuracy>?=[\d.]+( by)?|\b[A-Za-z]\b")
SPOKEN_ATTRIBUTES = {"alt", "aria-label", "title", "placeholder", "data-filter", "data-stops"}


def in_greek(message):
    if isinstance(message, str):
        parts = PLACEHOLDER.split(message)
        words = (f"{{{part}}}" if at % 2 else part.translate(GREEK) for at, part in enumerate(parts))
        return json.dumps("".join(words))
    forms = (f'{name} = "{x}"' if name == "by" else f"{name} = {in_greek(x)}" for name, x in message.items())
    return "{" + ", ".join(forms) + "}"


class Spoken(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.parts += [value for name, value in attrs if name in SPOKEN_ATTRIBUTES]
        if ("name", "description") in attrs:
            self.parts.append(dict(attrs)["content"])

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self.parts.append(data)


def spoken(markup):
    return " ".join(Spoken(re.sub(r"\]\([^)]*\)", "]", markup)).parts)


def stray(text):
    assert re.search("[α-ω]{3}", text)
    return set(re.findall("[A-Za-z]+", NOT_WORDING.sub(" ", text)))


@pytest.fixture(scope="module")
def greek(tmp_path_factory):
    path = tmp_path_factory.mktemp("wording") / "el.toml"
    lines = [f"{key} = {in_greek(message)}" for key, message in bundled("en").items() if key != "format.date"]
    path.write_text("\n".join(lines), "utf-8")
    return {"lang": "el", "wording": path}


def report_of(classes, rows, greek, *, seed=0, **options):
    """With scores, a weak group, a pool of tiny ones, missing values, a baseline and gates."""
    random, labels = np.random.default_rng(seed), np.array([f"είδος {n}" for n in range(classes)])
    actual, place = np.arange(rows) % classes, np.resize(["βορράς", "νότος", None], rows)
    place[:2] = "νησί", "χωριό"
    skill = np.where(place == "νότος", 0.1, 1)[:, None]
    odds = random.dirichlet(np.ones(classes), rows) + np.eye(classes)[actual] * skill
    scores = odds / odds.sum(axis=1, keepdims=True)
    table = {
        "αλήθεια": labels[actual],
        "πρόβλεψη": labels[scores.argmax(axis=1)],
        "παλιά": labels[random.integers(classes, size=rows)],
        "τόπος": place,
        "βάρος": random.uniform(0.5, 2, rows),
        **dict(zip(labels.tolist(), scores.T, strict=True)),
    }
    roles = {"actual": "αλήθεια", "predicted": "πρόβλεψη", "baseline_column": "παλιά", "by": ["τόπος"]}
    return cmreport.from_table(
        pytest.importorskip("pandas").DataFrame(table),
        score=labels.tolist(),
        date="2026-03-05",
        **(roles | RULES | greek | options),
    )


CASES = {
    "two classes": (2, 300, {"positive": "είδος 1", "prevalence": 0.01, "cost_fn": 5, "cost_fp": 1}),
    "weights": (4, 300, {"weight": "βάρος", "name": "μοντέλο", "model_version": "2"}),
    "many classes": (30, 900, {}),
}


@pytest.mark.parametrize("case", CASES)
def test_no_output_has_words_of_its_own(case, greek):
    classes, rows, options = CASES[case]
    documents = report_of(classes, rows, greek, **options).documents
    message = documents.message
    junit = ElementTree.fromstring(documents.junit())
    outputs = {
        "page": spoken(documents.html()),
        "summary": spoken(documents.markdown()),
        "markdown": spoken(document(documents.card)),
        "text": card_text(documents.card),
        "subject": message["Subject"],
        "mail": spoken(message.get_body(["html"]).get_content()),
        "mail as text": message.get_body(["plain"]).get_content(),
        "terminal": click.unstyle(terminal.summary(documents.summary, documents.results)),
        "badge": spoken(documents.badge()),
        "junit": " ".join([*junit.itertext(), *(element.get("message", "") for element in junit.iter())]),
    }
    assert {name: words for name, text in outputs.items() if (words := stray(text))} == {}


def test_a_site_has_no_words_of_its_own(greek, tmp_path):
    versions = [("άλφα", "1"), ("άλφα", "2"), ("βήτα", None)]
    reports = [
        report_of(2, 120, greek, seed=seed, name=name, model_version=version, positive="είδος 1")
        for seed, (name, version) in enumerate(versions)
    ]
    cmreport.build_site(reports, tmp_path, **greek)
    pages = {str(path.relative_to(tmp_path)): path.read_text("utf-8") for path in tmp_path.rglob("*.html")}
    assert len(pages) >= 6
    assert {name: words for name, page in pages.items() if (words := stray(spoken(page)))} == {}


def test_a_word_that_bypasses_the_catalogue_is_found():
    html = '<p class="x">αβγ <b aria-label="Sort">Total</b></p><script>code</script>'
    assert stray(spoken(html)) == {"Sort", "Total"}
