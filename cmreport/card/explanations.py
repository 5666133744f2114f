"""A metric as a key number, and explained in the model's own counts."""

import math
from functools import cached_property

from cmreport.card.blocks import Explanation, Facts, Fraction, KeyNumber, Meter
from cmreport.card.narrator import Narrator
from cmreport.card.sketches import sketch
from cmreport.core.metrics import METRICS, WITHOUT_DIRECTION
from cmreport.core.results import ClassResult, Estimate
from cmreport.text.spans import Text, in_formula, joined
from cmreport.text.wording import Value

MOST_TERMS_SPELT_OUT = 4
# The per-class metric behind each average.
AVERAGED = {
    "balanced_accuracy": "recall",
    **{f"{key}_{kind}": key for key in ("precision", "recall", "f1") for kind in ("macro", "weighted")},
}


class Explainer:
    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator
        self._evaluation = narrator.evaluation
        self._say = narrator.say

    def key_number(self, key: str) -> KeyNumber:
        estimate = self._evaluation.metrics[key]
        name, value = self._narrator.metric_name(key), self._narrator.value(key, estimate.value)
        if estimate.value is None:
            return KeyNumber(key, name, value, Text(), self._reason(key, estimate), None)
        likely = self._say("estimate.likely", range=self._narrator.interval(key, estimate))
        return KeyNumber(
            key,
            name,
            value,
            likely,
            self._part(key, "meaning", self._counts),
            _meter(estimate, *self._limits(key)),
        )

    def explanation(self, key: str) -> Explanation:
        estimate = self._evaluation.metrics[key]
        value = self._narrator.value(key, estimate.value)
        values = {**self._counts, **self._average(key), "value": value}
        if estimate.value is None:
            answer = self._reason(key, estimate)
        elif (undefined := self._undefined_in_average(key)) and not values.get("spread"):
            answer = joined(
                [self._say("explain.where_defined", **values) if "lowest" in values else Text(), undefined]
            )
        else:
            answer = joined([self._part(key, "answer", values), undefined])
        return Explanation(
            number=self.key_number(key),
            also_called=self._part(key, "also", values),
            question=self._part(key, "question", values),
            answer=answer,
            formula=(*self._formula(key, values), Fraction(str(value))),
            sketch=sketch(self._narrator, key),
            facts=Facts(
                (
                    (self._say("explain.scale"), self._scale(key)),
                    *self._no_skill(key),
                    (self._say("explain.misleads"), self._part(key, "misleads", values)),
                )
            ),
        )

    @cached_property
    def _counts(self) -> dict[str, Value]:
        narrator, total = self._narrator, self._narrator.total
        outcomes = [result.outcomes for result in self._evaluation.classes]
        actual = [cells.positives / total for cells in outcomes]
        predicted = [(cells.tp + cells.fp) / total for cells in outcomes]
        chance = sum(a * p for a, p in zip(actual, predicted, strict=True))
        values: dict[str, Value] = {
            "label": narrator.name(self._evaluation.positive or self._evaluation.labels[-1]),
            "total": total,
            "correct": narrator.correct,
            "wrong": narrator.wrong,
            "accuracy": narrator.value("accuracy", self._evaluation.metrics["accuracy"].value),
            "chance": narrator.share(chance, 1),
            "actual_squares": narrator.numbers.decimal(min(1, sum(share**2 for share in actual))),
            "predicted_squares": narrator.numbers.decimal(min(1, sum(share**2 for share in predicted))),
        }
        if positive := narrator.positive:
            cells = positive.outcomes
            values |= {
                "tp": cells.tp,
                "fn": cells.fn,
                "fp": cells.fp,
                "tn": cells.tn,
                "positives": cells.positives,
                "negatives": cells.negatives,
                "flagged": cells.tp + cells.fp,
                "cleared": cells.tn + cells.fn,
            }
        return values

    def _part(self, key: str, part: str, values: dict[str, Value]) -> Text:
        """A metric's wording, in its form for two outcomes where it has one and they apply."""
        general = f"metric.{key}.{part}"
        two_outcomes = self._narrator.positive is not None and len(self._evaluation.labels) <= 2
        if METRICS[key].scope == "scores" and (scored := self._evaluation.scored_label) is not None:
            two_outcomes, values = True, values | {"label": self._narrator.name(scored)}
        specific = f"{general}_binary"
        return self._say(
            specific if two_outcomes and specific in self._narrator.wording else general, **values
        )

    def _reason(self, key: str, estimate: Estimate) -> Text:
        if (
            estimate.reason == "one_class"
            and METRICS[key].scope == "scores"
            and self._narrator.notice("scores_missing")
        ):
            return self._say("scores.one_class_scored")
        return self._say(f"reason.{estimate.reason}.long", **self._counts)

    def _formula(self, key: str, values: dict[str, Value]) -> list[Fraction]:
        terms = in_formula(str(self._part(key, "formula", values))).split(" = ")
        return [Fraction(*term.split(" ÷ ", 1)) for term in terms]

    def _averaged_classes(self, key: str) -> list[ClassResult]:
        counts_predicted_only = key.endswith("_macro")
        return [
            result
            for result in self._evaluation.classes
            if result.outcomes.positives + counts_predicted_only * result.outcomes.fp > 0
        ]

    def _average(self, key: str) -> dict[str, Value]:
        if key not in AVERAGED:
            return {}
        narrator, classes = self._narrator, self._averaged_classes(key)
        scores = [result.metrics[AVERAGED[key]].value or 0.0 for result in classes]
        terms = [narrator.numbers.percent(score) for score in scores]
        summed = narrator.numbers.decimal(sum(scores))
        if key.endswith("_weighted"):
            sizes = [result.outcomes.positives for result in classes]
            terms = [
                joined([x, narrator.numbers.amount(y)], " × ") for x, y in zip(terms, sizes, strict=True)
            ]
            summed = narrator.numbers.amount(sum(x * y for x, y in zip(scores, sizes, strict=True)))
        return {
            "classes": len(classes),
            "terms": joined(terms, " + ") if len(terms) <= MOST_TERMS_SPELT_OUT else summed,
            **self._spread(classes, AVERAGED[key]),
        }

    def _spread(self, classes: list[ClassResult], key: str) -> dict[str, Value]:
        defined = {
            result.label: value for result in classes if (value := result.metrics[key].value) is not None
        }
        if not defined:
            return {}
        lowest = min(defined, key=defined.__getitem__)
        return {
            "lowest": self._narrator.numbers.percent(defined[lowest]),
            "highest": self._narrator.numbers.percent(max(defined.values())),
            "lowest_label": self._narrator.name(lowest),
            "spread": len(set(defined.values())) - 1,
        }

    def _undefined_in_average(self, key: str) -> Text:
        if key not in AVERAGED:
            return Text()
        classes = self._averaged_classes(key)
        undefined = [result.label for result in classes if result.metrics[AVERAGED[key]].value is None]
        if not undefined:
            return Text()
        labels = self._narrator.names(undefined[:3], len(undefined))
        return self._say("explain.counted_as_zero", count=len(undefined), labels=labels)

    def _limits(self, key: str) -> tuple[float, float]:
        halved = key == "brier" and self._evaluation.scored_label is not None
        return METRICS[key].lowest, METRICS[key].highest / (2 if halved else 1)

    def _scale(self, key: str) -> Text:
        metric, numbers = METRICS[key], self._narrator.numbers
        if math.isinf(metric.highest):
            return self._say("explain.scale_unbounded")
        low, high = (
            numbers.exact(limit) if self._narrator.is_decimal(key) else numbers.percent(limit)
            for limit in self._limits(key)
        )
        direction = (
            "neutral" if key in WITHOUT_DIRECTION else "higher" if metric.higher_is_better else "lower"
        )
        return self._say(f"explain.scale_{direction}", low=low, high=high)

    def _no_skill(self, key: str) -> list[tuple[Text, Text]]:
        if key not in self._evaluation.no_skill:
            return []
        guess = "commonest_few" if key.startswith("top_") else METRICS[key].guess
        commonest = max(self._evaluation.classes, key=lambda result: result.outcomes.positives)
        sentence = self._say(
            f"explain.guess.{guess}",
            value=self._narrator.value(key, self._evaluation.no_skill[key]),
            label=self._narrator.name(commonest.label),
        )
        return [(self._say("explain.no_skill"), sentence)]


def _meter(estimate: Estimate, lowest: float, highest: float) -> Meter | None:
    if estimate.value is None or estimate.low is None or estimate.high is None or math.isinf(highest):
        return None
    span = highest - lowest
    return Meter(*((point - lowest) / span for point in (estimate.low, estimate.value, estimate.high)))
