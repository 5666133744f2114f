"""Cards of every shape, and labels that try to be more than text."""

import numpy as np
from msgspec.structs import replace

from cmreport.api.details import described
from cmreport.api.outputs import Documents
from cmreport.core.gates import judge
from cmreport.settings import Settings
from tests.core.builders import COVID, evaluation_of, matrix_evaluation, scored_sample

AWKWARD = [
    "<script>alert(1)</script>",
    "<img src=x onerror=y>",
    "</details><!-- cmreport:0 -->",
    "<=50K",
    "[click](https://example.com)",
    "![x](https://example.com/x.png)",
    "https://example.com",
    "www.example.com",
    "www",
    "someone@example.com",
    "@octocat",
    "#12",
    "!12 ~bug %1 &2 $3",
    "GH-12",
    "0123abc",
    "owner/repo#1",
    ":tada:",
    "$x^2$",
    "$`x`$",
    "/close",
    "**bold** _it_ ~~gone~~",
    "__init__",
    "a|b",
    "a\\|b",
    "||",
    "`",
    "`` ` ``",
    "back\\",
    "&amp; &#64;x",
    "1. one",
    "1",
    "- dash",
    "# title",
    "> [!NOTE]",
    "[[_TOC_]]",
    "[^1]",
    "{+ added +}",
    "two\nlines",
    "\x1b[31mred\x00",
    "\u202eevil",
    "]]> \"quoted\" 'too'",
    "::error::x ##[error]y",
    "חולה",
    "猫 🐈",
]


def documents(evaluation, **options):
    settings = Settings(**options)
    evaluation = described(evaluation, settings, [], [])
    gates = judge(evaluation, settings)
    return Documents(
        replace(evaluation, gates=gates, allow_inconclusive=settings.allow_inconclusive), settings
    )


def covid(**options):
    return documents(matrix_evaluation(COVID, ("healthy", "sick"), "sick"), **options)


def three_verdicts(**options):
    """Nothing is predicted sick, so precision is undefined."""
    evaluation = matrix_evaluation([[50, 0], [5, 0]], ("healthy", "sick"), "sick")
    return documents(evaluation, **{"require": ("accuracy>=0.9", "precision>=0.5", "recall>=0.5")} | options)


def everything(**options):
    """Scores, a weak group, a baseline and gates."""
    actual, scores = scored_sample(1, 600)
    sites = np.array(["north", "south", "west"])[np.arange(600) % 3]
    predicted = np.where((sites == "west") & (np.arange(600) % 2 == 0), 1 - actual, scores >= 0.5).astype(int)
    baseline = (scores >= 0.7).astype(int)
    evaluation = evaluation_of(
        actual, predicted, scores, groups={"site": sites}, baseline=baseline, positive=1
    )
    return documents(evaluation, **{"require": ("recall>=0.5",), "max_drop": ("accuracy=0.01",)} | options)


def named_everywhere(text, **options):
    """The text is a class, a group, a column, the model's name and version, and part of a rule."""
    actual = np.array([text, "other"] * 60, object)
    predicted = np.where(np.arange(120) < 30, actual[::-1], actual)
    groups = {text: np.array([text] * 40 + ["rest"] * 80, object)}
    evaluation = evaluation_of(actual, predicted, groups=groups, baseline=actual, labels=[text, "other"])
    evaluation = replace(evaluation, comparison=replace(evaluation.comparison, baseline_name=text))
    label = evaluation.labels[0]
    gate = judge(evaluation, Settings(require=("recall[*]>=0.99",)))[0]
    made = documents(evaluation, name=text, model_version=text, **options)
    gates = (replace(gate, rule=f"recall[{label}]>=0.99", label=label),)
    return Documents(replace(made.results, gates=gates), made.settings)


def right_to_left(folder):
    """Options for a right-to-left card, whatever catalogues there are."""
    wording = folder / "wording.toml"
    wording.write_text('[gates.status]\nfail = "فشل"\n', "utf-8")
    return {"lang": "ar", "wording": str(wording)}
