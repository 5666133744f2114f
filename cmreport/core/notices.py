"""What a reader must know before trusting the numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cmreport.core.results import ClassResult, Evaluation, Notice, NoticeCode

MOST_LABELS = 5
SMALL_SAMPLE = 100
RARE_CLASS = 10
MOST_SERIOUS_FIRST: tuple[NoticeCode, ...] = (
    "one_class",
    "no_better_than_guessing",
    "scores_reversed",
    "not_clearly_better_than_guessing",
    "never_predicted",
    "only_predicted",
    "weights_unused",
    "threshold_unused",
    "rows_dropped",
    "missing_like_labels",
    "small_sample",
    "imbalance",
    "rare_classes",
    "undefined_in_average",
    "scores_missing",
    "scores_unused",
    "confidence_converted",
    "scores_binned",
)


def _actual(result: ClassResult) -> float:
    return result.outcomes.positives


def _predicted(result: ClassResult) -> float:
    return result.outcomes.tp + result.outcomes.fp


def _about_classes(code: NoticeCode, results: Sequence[ClassResult]) -> Iterator[Notice]:
    if results:
        yield Notice(code, labels=tuple(result.label for result in results), count=len(results))


def _about_class_mix(evaluation: Evaluation, occurring: Sequence[ClassResult]) -> Iterator[Notice]:
    commonest, rarest = occurring[0], occurring[-1]
    if len(occurring) == 1:
        yield Notice("one_class", labels=(commonest.label,))
        return
    share, accuracy = evaluation.no_skill["accuracy"], evaluation.metrics["accuracy"]
    if round(accuracy.value or 0, 12) <= share:
        yield Notice("no_better_than_guessing", labels=(commonest.label,), value=share)
    elif (accuracy.low or 0) <= share:
        yield Notice("not_clearly_better_than_guessing", labels=(commonest.label,), value=share)
    # One class must dominate for accuracy to mislead; without a majority that takes a wider spread.
    if _actual(commonest) >= _actual(rarest) * (3 if share >= 0.5 else 10) and share >= 0.1:
        yield Notice("imbalance", labels=(commonest.label, rarest.label), value=share)


def _found(evaluation: Evaluation) -> Iterator[Notice]:
    classes = evaluation.classes
    occurring = sorted(filter(_actual, classes), key=_actual, reverse=True)
    yield from _about_class_mix(evaluation, occurring)
    never = [result for result in occurring if not _predicted(result)]
    only = sorted((c for c in classes if _predicted(c) and not _actual(c)), key=_predicted, reverse=True)
    yield from _about_classes("never_predicted", never)
    yield from _about_classes("only_predicted", only)
    averaged = sorted({*evaluation.matrix.actual, *evaluation.matrix.predicted})
    weightless = [c for code in averaged if not _actual(c := classes[code]) and not _predicted(c)]
    yield from _about_classes("undefined_in_average", never + only + weightless)
    yield from _about_classes("rare_classes", [c for c in reversed(occurring) if c.support < RARE_CLASS])
    if evaluation.n < SMALL_SAMPLE:
        yield Notice("small_sample", count=evaluation.n)
    if evaluation.source.rows_dropped:
        yield Notice("rows_dropped", count=evaluation.source.rows_dropped)
    auc = evaluation.metrics.get("roc_auc")
    if auc and auc.value is not None and auc.value < 0.5:
        yield Notice("scores_reversed", value=auc.value)
    if evaluation.scores and evaluation.scores.max_error:
        yield Notice("scores_binned", value=evaluation.scores.max_error)


def notices(evaluation: Evaluation, from_reading: Sequence[Notice]) -> tuple[Notice, ...]:
    found = list(_found(evaluation))
    codes = {notice.code for notice in found}
    found += [notice for notice in from_reading if notice.code not in codes]
    rank = {code: position for position, code in enumerate(MOST_SERIOUS_FIRST)}
    found.sort(key=lambda notice: rank.get(notice.code, len(rank)))
    return tuple(replace(notice, labels=notice.labels[:MOST_LABELS]) for notice in found)
