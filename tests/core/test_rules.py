import random

import pytest

from cmreport.core.gates import check_rules, group_columns, judge
from cmreport.core.rules import LONGEST_RULE, parse_max_drop, parse_requirement
from cmreport.errors import InputError
from cmreport.settings import Settings
from tests.caps import capped, result_or_message
from tests.core.builders import evaluation_of, scored_sample


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("recall>=0.95", ("recall", None, "value", ">=", 0.95, None)),
        (" Recall ≥ 97 % ", ("recall", None, "value", ">=", 0.97, None)),
        ("recall[sick]>=.9", ("recall", "sick", "value", ">=", 0.9, None)),
        ("recall[*]>0.5", ("recall", "*", "value", ">", 0.5, None)),
        ("f1.low>=0.8", ("f1", None, "low", ">=", 0.8, None)),
        ("fnr[a].high<1e-3", ("fnr", "a", "high", "<", 0.001, None)),
        ("f1.low[a]>=0.8", ("f1", "a", "low", ">=", 0.8, None)),
        ("fpr<=0.1 by region", ("fpr", None, "value", "<=", 0.1, "region")),
        ("fpr<=10% BY 'home town'", ("fpr", None, "value", "<=", 0.1, "home town")),
        ("fpr<=0.1 by made by", ("fpr", None, "value", "<=", 0.1, "made by")),
        ("recall[>50K]>=0.5 by x[0]", ("recall", ">50K", "value", ">=", 0.5, "x[0]")),
        ("roc-auc>0.9", ("roc_auc", None, "value", ">", 0.9, None)),
        ("mcc>-0.1", ("mcc", None, "value", ">", -0.1, None)),
        ("log_loss<2.5", ("log_loss", None, "value", "<", 2.5, None)),
    ],
)
def test_forms_of_a_requirement(text, wanted):
    rule = parse_requirement(text)
    assert (rule.metric.key, rule.label, rule.part, rule.operator, rule.limit, rule.column) == wanted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("recal>=0.9", "Did you mean 'recall'"),
        ("auc>=0.9", "Did you mean 'roc_auc'"),
        ("sensitivity>=0.9", "Did you mean 'recall'"),
        ("zzz>=0.9", "The metrics are 'accuracy'"),
        ("recall>=95", "write 95%"),
        ("recall>=0,95", "decimals with a point"),
        ("recall", "Put the rule in quotes"),
        ("recall.hİgh>0.9", "cannot be read"),
        ("recall=0.9", "cannot be read"),
        ("recall>=nan", "cannot be read"),
        ("log_loss<1e999", "finite"),
        ("recall>=0.9 by", "cannot be read"),
        ("recall>=0.9 by ''", "names no column"),
        ("recall>=0.9 and f1>=0.9", "cannot be read"),
        ("recall>=0.9+0.01", "cannot be read"),
        ("accuracy[a]>=0.9", "of all classes together"),
        ("f1.low[a].high>0.5", "twice"),
        pytest.param("recall[" + "]" * 2000, "longer than", id="long"),
    ],
)
def test_a_bad_requirement_says_what_to_do(text, message):
    with pytest.raises(InputError, match=message):
        check_rules(Settings(require=(text,)))


def test_forms_of_max_drop():
    assert [parse_max_drop(text).margin for text in ("accuracy=0.01", "fpr = 2%", "f1=0")] == [0.01, 0.02, 0]


@pytest.mark.parametrize(
    "text", ["accuracy", "accuracy=-0.01", "accuracy=2", "acuracy=0.1", "selection_rate=0.1"]
)
def test_a_bad_max_drop_is_refused(text):
    with pytest.raises(InputError, match="--max-drop"):
        check_rules(Settings(max_drop=(text,)))


def test_rules_reuse_the_groupings_that_are_asked_for():
    rules = [f"fpr<0.1 by {column}" for column in ("age", "a * b", "site", "site", "age:50")]
    settings = Settings(by=("age:18,65", "a*b"), require=(*rules, "f1>0.5"))
    assert group_columns(settings) == ("age:18,65", "a*b", "site", "age:50")


@pytest.mark.parametrize("form", ["f1{}x", "f1[{}", "f1[a]>{}x", "f1>1{}!", "f1={}x"])
def test_the_longest_rule_is_read_quickly(form):
    for piece in [" ", "]", "1", "[", "a", "]>1", "]>1 by ", " by "]:
        for parse in (parse_requirement, parse_max_drop):
            with result_or_message():
                parse(form.format(piece * ((LONGEST_RULE - 10) // len(piece))))


def test_any_text_gives_a_gate_or_a_one_line_message():
    actual, score = scored_sample(0)
    evaluation = evaluation_of(actual, 1 * (score > 0.5), score, None, actual, actual, positive=1)
    seeds = ["recall[1].low>=0.5 by group", "roc_auc[*]>50%", "log_loss<1e2", "accuracy=0.01", "brier=1%"]
    pieces = [*"[]*.'\"<>=≥%-+e019 :,\n\0٣²ſİ\\", " by ", ".high", "f1", "top_2_accuracy", "e999", "\ud800"]
    chance, judged = random.Random(0), 0
    for _ in range(4000):
        text = chance.choice(seeds)
        option = "max_drop" if text in seeds[3:] else "require"
        for _ in range(chance.randint(1, 3)):
            at = chance.randint(0, len(text))
            text = text[:at] + chance.choice([*pieces, ""]) + text[at + chance.randint(0, 2) :]
        try:
            with capped():
                judged += len(judge(evaluation, Settings(**{option: (text,)})))
        except InputError as error:
            assert str(error).isprintable() and str(error).startswith("--"), text
    assert judged > 50
