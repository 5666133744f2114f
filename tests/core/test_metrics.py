"""Every metric's value against scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from cmreport.core import sweep
from cmreport.core.metrics import METRICS
from cmreport.settings import Settings
from tests.core.builders import IRIS, covid, evaluation_of, matrix_evaluation, scored_sample
from tests.core.cases import random_case

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")


def ratio(part, others, reason):
    return part / (part + others) if part + others else reason


def class_values(actual, predicted, w, classes):
    """For each class, every metric's value or the reason that it has none."""
    labels = list(range(classes))
    matrix = sk.confusion_matrix(actual, predicted, labels=labels, sample_weight=w)
    found = sk.precision_recall_fscore_support(
        actual, predicted, labels=labels, sample_weight=w, zero_division=np.nan
    )
    for k, (precision, recall, f1, _) in enumerate(zip(*found, strict=True)):
        rest = np.arange(classes) != k
        tp, fn, fp, tn = (
            matrix[k, k],
            matrix[k, rest].sum(),
            matrix[rest, k].sum(),
            matrix[rest][:, rest].sum(),
        )
        yield {
            "precision": "never_predicted" if np.isnan(precision) else precision,
            "recall": "no_actual_cases" if np.isnan(recall) else recall,
            "f1": "class_absent" if np.isnan(f1) else f1,
            "specificity": ratio(tn, fp, "no_other_cases"),
            "npv": ratio(tn, fn, "always_predicted"),
            "fpr": ratio(fp, tn, "no_other_cases"),
            "fnr": ratio(fn, tp, "no_actual_cases"),
            "selection_rate": (tp + fp) / matrix.sum(),
        }


def overall_values(actual, predicted, w):
    seen_actual, seen_predicted = set(actual[w > 0]), set(predicted[w > 0])
    values = {
        "accuracy": sk.accuracy_score(actual, predicted, sample_weight=w),
        "balanced_accuracy": sk.balanced_accuracy_score(actual, predicted, sample_weight=w),
        "mcc": "one_class",
        "kappa": "one_class",
    }
    if min(len(seen_actual), len(seen_predicted)) > 1:
        values["mcc"] = sk.matthews_corrcoef(actual, predicted, sample_weight=w)
    if len(seen_actual | seen_predicted) > 1:
        values["kappa"] = sk.cohen_kappa_score(actual, predicted, sample_weight=w)
    for average in ("macro", "weighted"):
        found = sk.precision_recall_fscore_support(
            actual, predicted, average=average, sample_weight=w, zero_division=0
        )
        values |= {f"{name}_{average}": found[i] for i, name in enumerate(("precision", "recall", "f1"))}
    return values


def ranking_values(is_class, score, w):
    if len(set(is_class[w > 0])) == 1:
        reason = "no_other_cases" if is_class[w > 0][0] else "no_actual_cases"
        return {"roc_auc": reason, "average_precision": reason}
    return {
        "roc_auc": sk.roc_auc_score(is_class, score, sample_weight=w),
        "average_precision": sk.average_precision_score(is_class, score, sample_weight=w),
    }


def expected(case, rows=slice(None)):
    """The overall metrics and each class's, for the chosen rows."""
    actual, predicted, w = case.actual[rows], case.predicted[rows], case.sample_weight[rows]
    scores, labels = case.scores[rows], list(range(case.classes))
    columns = [-scores, scores] if case.classes == 2 else scores.T
    rankings = [ranking_values(actual == k, column, w) for k, column in enumerate(columns)]
    classes = list(class_values(actual, predicted, w, case.classes))
    overall = overall_values(actual, predicted, w) | classes[1]
    for key in ("roc_auc", "average_precision"):
        averaged = rankings[1:] if case.classes == 2 else rankings
        defined = [each[key] for each in averaged if not isinstance(each[key], str)]
        overall[key] = np.mean(defined) if defined else "one_class"
    overall["log_loss"] = sk.log_loss(actual, scores, sample_weight=w, labels=labels)
    overall["brier"] = sk.brier_score_loss(actual, scores, sample_weight=w, labels=labels, pos_label=1)
    return overall, [counted | ranked for counted, ranked in zip(classes, rankings, strict=True)]


def assert_agree(metrics, wanted):
    found = {key: metrics[key].reason or metrics[key].value for key in wanted}
    assert found == approx(wanted, abs=1e-8)
    assert set(metrics) - set(wanted) <= {"top_2_accuracy", "top_3_accuracy", "top_5_accuracy"}


@pytest.mark.parametrize("seed", range(80))
def test_every_metric_overall_and_per_class(seed):
    case = random_case(seed)
    evaluation, (overall, classes) = case.evaluation(), expected(case)
    assert_agree(evaluation.metrics, overall)
    for result, wanted in zip(evaluation.classes, classes, strict=True):
        assert_agree(result.metrics, wanted)
    assert evaluation.n == (len(case.actual) if case.frequencies is None else case.frequencies.sum())


@pytest.mark.parametrize("seed", range(100, 120))
def test_every_metric_per_group(seed):
    case = random_case(seed, sizes=(8, 30, 200))
    groups = np.random.default_rng(seed).choice(["a", "b", "c"], len(case.actual), p=[0.7, 0.2, 0.1])
    slices = case.evaluation(groups=groups, settings=Settings(min_group=1)).slices
    assert [group.label for group in slices] == sorted(set(groups))
    for group in slices:
        rows = groups == group.label
        if case.sample_weight[rows].any():
            assert_agree(group.metrics, expected(case, rows)[0])
        else:
            assert all(estimate.value is None for estimate in group.metrics.values())


@pytest.mark.parametrize("seed", range(200, 210))
def test_the_pool_of_small_groups_has_the_metrics_of_its_rows(seed):
    case = random_case(seed, sizes=(60,))
    case.frequencies = None
    groups = np.where(np.arange(60) < 30, -1, np.arange(60) // 3)
    _, pool = case.evaluation(groups=groups).slices
    assert_agree(pool.metrics, expected(case, groups >= 0)[0])


@pytest.mark.parametrize("weighted", [False, True])
def test_top_k_accuracy_and_macro_auc(weighted):
    random = np.random.default_rng(1)
    scores, w = random.dirichlet(np.ones(6), 300), random.random(300) if weighted else None
    actual = np.array([random.choice(6, p=row) for row in scores])
    metrics = evaluation_of(actual, scores.argmax(axis=1), scores, w).metrics
    for k in (2, 3, 5):
        wanted = sk.top_k_accuracy_score(actual, scores, k=k, sample_weight=w)
        assert metrics[f"top_{k}_accuracy"].value == approx(wanted)
    assert metrics["roc_auc"].value == approx(
        sk.roc_auc_score(actual, scores, multi_class="ovr", sample_weight=w)
    )
    assert set(metrics) == {key for key, metric in METRICS.items() if metric.scope != "class"}


def test_the_size_of_blocks_changes_nothing(monkeypatch):
    actual, score = scored_sample(0)
    other = scored_sample(1)[1]

    def figures():
        evaluation = evaluation_of(
            actual, 1 * (score > 0.5), score, baseline=actual, baseline_scores=other, positive=1
        )
        estimates = [*evaluation.metrics.values(), *evaluation.comparison.differences.values()]
        return [figure for e in estimates for figure in (e.value, e.low, e.high)], evaluation.scores

    whole, scores = figures()
    monkeypatch.setattr(sweep, "BLOCK", 7)
    assert figures() == (approx(whole, abs=2e-9), scores)


def test_scores_that_are_not_probabilities_are_only_ranked():
    actual, score = scored_sample(0)
    logits = np.log(score / (1 - score))
    metrics = evaluation_of(actual, 1 * (logits > 0), logits, positive=1).metrics
    assert metrics["roc_auc"].value == approx(sk.roc_auc_score(actual, score))
    assert not {"log_loss", "brier"} & set(metrics)


def test_without_a_positive_class_no_metric_favours_one():
    actual, score = scored_sample(0)
    metrics = evaluation_of(actual, 1 * (score > 0.5), score).metrics
    assert "roc_auc" in metrics
    assert not {"recall", "precision", "f1", "average_precision"} & set(metrics)


def test_frequencies_are_repeated_rows():
    actual, score = scored_sample(3, n=50)
    times = np.random.default_rng(3).integers(1, 5, 50)
    columns = actual, 1 * (score > 0.5), score
    repeated = evaluation_of(*(np.repeat(column, times) for column in columns), positive=1)
    assert evaluation_of(*columns, frequencies=times, positive=1) == repeated


def test_published_examples():
    values = {key: estimate.value for key, estimate in covid().metrics.items()}
    assert (values["accuracy"], values["recall"], values["precision"]) == (0.97, 47 / 48, 47 / 49)
    assert [result.metrics["recall"].value for result in matrix_evaluation(IRIS).classes] == [1, 10 / 11, 1]


@pytest.mark.parametrize("classes", [2, 4])
def test_no_skill_is_what_guessing_scores(classes):
    random = np.random.default_rng(0)
    actual, predicted = (random.choice(classes, 40, p=random.dirichlet(np.full(classes, 8))) for _ in "ap")
    shares = np.bincount(actual) / 40
    base_rates = np.tile(shares, (1600, 1))[:, 1 if classes == 2 else slice(None)]
    # Every actual label meets every prediction, so the two are exactly independent.
    guessing = evaluation_of(np.repeat(actual, 40), np.tile(predicted, 40), base_rates, positive=1)
    no_skill = evaluation_of(actual, predicted, base_rates[:40], positive=1).no_skill
    wanted = {key: estimate.value for key, estimate in guessing.metrics.items()} | {"accuracy": shares.max()}
    assert no_skill == approx(wanted)
