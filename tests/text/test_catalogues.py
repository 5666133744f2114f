"""The bundled catalogues agree with each other, and with the code that asks for their messages."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

import cmreport
from cmreport.card.build import build_card
from cmreport.card.sections.notices import ON_METHOD
from cmreport.core.metrics import METRICS
from cmreport.core.results import NoticeCode, Reason
from cmreport.formats.templating import templates_folder
from cmreport.text.catalogue import FOLDER, bundled, languages, messages, placeholders
from cmreport.text.wording import Wording
from tests.core.builders import covid, rich_evaluation
from tests.core.cases import random_case

ENGLISH = bundled("en")
HEBREW = bundled("he")
BLANK = "{}"
LAYERS_THAT_SPEAK = ("api", "card", "charts", "core", "embed", "formats", "publish", "text")


def sentences(message):
    if isinstance(message, str):
        return [message]
    return [sentence for name, form in message.items() if name != "by" for sentence in sentences(form)]


def spelt(node):
    """A string in the code, with a blank for each of its computed parts."""
    if isinstance(node, ast.JoinedStr):
        return "".join(part.value if isinstance(part, ast.Constant) else BLANK for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


@cache
def nodes():
    package = Path(cmreport.__file__).parent
    paths = [path for layer in LAYERS_THAT_SPEAK for path in (package / layer).rglob("*.py")]
    return [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]


@cache
def asked_by_templates():
    paths = [path for path in templates_folder().rglob("*") if path.is_file()]
    return {key for path in paths for key in re.findall(r'say\("([\w.]+)"', path.read_text("utf-8"))}


@cache
def strings():
    return set(filter(None, map(spelt, nodes()))) | asked_by_templates() | set(METRICS)


def pattern(string, blank):
    return re.compile(blank.join(map(re.escape, string.split(BLANK))))


@cache
def patterns():
    shaped_like_keys = [s for s in strings() if BLANK in s and re.fullmatch(r"(\w+\.|{}[._]\w)[\w.{}]*", s)]
    return [pattern(string, "(.+?)") for string in shaped_like_keys]


def can_be_built(key):
    """From strings that the code holds, put into the blanks of its f-strings."""
    matches = filter(None, (found.fullmatch(key) for found in patterns()))
    return key in strings() or any(all(map(can_be_built, match.groups())) for match in matches)


@pytest.mark.parametrize("language", languages())
def test_a_catalogue_has_the_keys_and_placeholders_of_the_english_one(language):
    found = {key: placeholders(message) for key, message in bundled(language).items()}
    assert found == {key: placeholders(message) for key, message in ENGLISH.items()}


@pytest.mark.parametrize("language", languages())
def test_a_catalogue_passes_the_checks_on_a_users_own(language):
    assert messages("xx", str(FOLDER / f"{language}.toml")) == {**ENGLISH, **bundled(language)}


def test_no_message_is_unused():
    assert not any(map(can_be_built, ["page.unheard_of", "metric.recall.unheard_of", "unheard_of.best"]))
    assert [key for key in ENGLISH if not can_be_built(key)] == []


def test_no_message_that_the_code_names_is_missing():
    asked = set(asked_by_templates())
    for node in nodes():
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("say") and node.args:
            key = node.args[0]
            asked |= set(map(spelt, [key.body, key.orelse] if isinstance(key, ast.IfExp) else [key])) - {None}
    assert len(asked) > 100
    assert [key for key in asked if not any(map(pattern(key, ".+").fullmatch, ENGLISH))] == []


def test_every_metric_reason_and_notice_has_its_words():
    parts = ("name", "also", "question", "meaning", "answer", "formula", "misleads")
    needed = {f"metric.{key}.{part}" for key in METRICS for part in parts}
    needed |= {f"reason.{reason}.{length}" for reason in get_args(Reason) for length in ("short", "long")}
    needed |= {f"notice.{code}.text" for code in get_args(NoticeCode)}
    needed |= {f"notice.{code}.title" for code in set(get_args(NoticeCode)) - ON_METHOD}
    assert needed - ENGLISH.keys() == set()


def test_every_placeholder_of_a_message_is_given_whichever_form_is_chosen(monkeypatch):
    """Another language may need, in any form, a value that English uses in only one."""
    say, asked = Wording.say, set()

    def checked(wording, key, /, **values):
        asked.add(key)
        assert placeholders(ENGLISH[key]) <= values.keys(), key
        return say(wording, key, **values)

    monkeypatch.setattr(Wording, "say", checked)
    for evaluation in (covid(), rich_evaluation(), *(random_case(seed).evaluation() for seed in range(20))):
        build_card(evaluation)
    assert len(asked) > len(ENGLISH) / 2


def test_hebrew_keeps_accuracy_and_precision_apart():
    names = {key: HEBREW[f"metric.{key}.name"] for key in METRICS}
    assert names["accuracy"] == "דיוק כולל (Accuracy)"
    assert names["precision"] == "דיוק חיובי (Precision)"
    assert names["recall"] == "רגישות (Recall)"
    assert len({name.split(" (")[0] for name in names.values()}) == len(names)
    # A name that began in English would join up with any English before it.
    assert all(re.fullmatch("[א-ת].*[A-Za-z].*", name) for name in names.values())


def test_a_hebrew_prefix_is_joined_to_a_number_or_a_latin_word_with_a_maqaf():
    stuck = re.compile(r"[א-ת]-?[{\dA-Za-z]|(?<![\w״׳])[בלמכוהש] [{\dA-Za-z]")
    faulty = [
        sentence
        for key, message in HEBREW.items()
        for sentence in sentences(message)
        if stuck.search(sentence) and key != "format.date"
    ]
    assert faulty == []
