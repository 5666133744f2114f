"""An evaluation: every number, verdict and notice code, and no prose. This is the results JSON.

`rows` and `n` count rows (or frequencies). An amount is a sum of weights, which without
sampling weights is the same thing.
"""

from typing import Literal

from msgspec import Struct, field

from cmreport.settings import About, Priority

FORMAT_VERSION = 1
MISSING_GROUP = "(missing)"
POOLED_GROUP = "(small groups)"

Reason = Literal[
    "no_actual_cases",  # the class never occurs
    "never_predicted",
    "no_other_cases",  # every case is of this class
    "always_predicted",
    "class_absent",  # it neither occurs nor is predicted
    "one_class",  # the actual labels, or the predictions, hold a single class
    "no_scores",
    "other_rows_scored",  # of two unpaired tests, one lacks scores for a clearly larger share of its rows
    "too_few_rows",  # even pooled, the small groups are so few rows that figures could single one out
]
NoticeCode = Literal[
    "no_better_than_guessing",  # value: the commonest class's share; labels: that class
    "not_clearly_better_than_guessing",  # as above, but only the interval reaches that share
    "one_class",  # labels: the only actual class
    "imbalance",  # labels: the commonest class, the rarest; value: the commonest's share
    "small_sample",  # count: rows
    "rare_classes",  # count, labels: classes with too few rows for their numbers to mean much
    "never_predicted",  # count, labels
    "only_predicted",  # count, labels: predicted, but never the actual class
    "undefined_in_average",  # count, labels: classes whose undefined value counts as 0
    "missing_like_labels",  # labels: such as NA, which were taken as classes
    "rows_dropped",  # count
    "scores_unused",  # columns
    "scores_missing",  # count: rows left out of the score metrics only
    "scores_reversed",  # value: the ROC AUC
    "confidence_converted",  # columns
    "weights_unused",  # columns: named like sampling weights, but not given as such
    "threshold_unused",  # value: the stated threshold, which the given predictions do not follow
    "scores_binned",  # value: the bound on the error
]
PairedBy = Literal["id", "position", "column"]
GateVerdict = Literal["pass", "fail", "inconclusive"]
Change = Literal["better", "worse", "too_close", "identical"]


class Record(Struct, frozen=True, omit_defaults=True):
    pass


class Estimate(Record, frozen=True):
    """A value with its 95% interval, or the reason that it is undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: Reason | None = None


class Notice(Record, frozen=True):
    """Something that changes how to read the results. `labels` may be only the first of `count`."""

    code: NoticeCode
    labels: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    count: int | None = None
    value: float | None = None


class Source(Record, frozen=True):
    """How the input was read. It names columns, and never files."""

    kind: Literal["predictions", "matrix"]
    actual: str | None = None
    predicted: str | None = None
    scores: tuple[str, ...] = ()
    count: str | None = None
    weight: str | None = None
    decided_by: Literal["predictions", "threshold", "top_class"] = "predictions"
    rows_dropped: int = 0


class Matrix(Record, frozen=True):
    """The non-empty cells, as parallel lists. `actual` and `predicted` index `labels`."""

    actual: tuple[int, ...]
    predicted: tuple[int, ...]
    rows: tuple[int, ...]
    weight: tuple[float, ...] | None = None
    weight_squared: tuple[float, ...] | None = None


class Outcomes(Record, frozen=True):
    """The four amounts for one class against the rest."""

    tp: float
    fn: float
    fp: float
    tn: float

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.fp + self.tn

    @property
    def total(self) -> float:
        return self.tp + self.fn + self.fp + self.tn

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0


class ClassResult(Record, frozen=True):
    label: str
    support: int
    outcomes: Outcomes
    metrics: dict[str, Estimate]


class Curve(Record, frozen=True):
    """Thinned points in drawing order. ROC: (fpr, recall). Precision-recall: (recall, precision)."""

    x: tuple[float, ...]
    y: tuple[float, ...]


class ClassCurves(Record, frozen=True):
    label: str
    roc: Curve
    precision_recall: Curve


class CalibrationBin(Record, frozen=True):
    low: float
    high: float
    rows: int
    predicted: float
    observed: Estimate


class Histogram(Record, frozen=True):
    """Amounts between round edges. Beyond two classes: top probability, when right and when wrong."""

    edges: tuple[float, ...]
    positive: tuple[float, ...]
    negative: tuple[float, ...]


class OperatingPoint(Record, frozen=True):
    threshold: float
    outcomes: Outcomes
    recall: float | None
    precision: float | None
    in_table: bool = False
    """One of the dozen or so round thresholds to print. The others serve the chart and the slider."""


class Suggestion(Record, frozen=True):
    """The best threshold for the stated use. The goal's figure is cost per case, precision, recall or F1."""

    goal: Literal["cost", "target_recall", "target_precision", "f1"]
    point: OperatingPoint | None
    """None when no threshold reaches the target."""
    value: float | None = None
    current: float | None = None
    """The goal's figure for the predictions as they are."""
    cross_fitted: float | None = None
    """The goal's figure when the threshold is chosen on other rows than it is tried on."""
    cross_fitted_outcomes: Outcomes | None = None


class Scores(Record, frozen=True):
    probabilities: bool
    curves: tuple[ClassCurves, ...]
    """With two classes, one. With many, those of the few classes with the lowest ROC AUC."""
    histogram: Histogram | None = None
    calibration: tuple[CalibrationBin, ...] = ()
    calibration_error: float | None = None
    """The mean gap between predicted and observed over the bins."""
    points: tuple[OperatingPoint, ...] = ()
    """By rising threshold; includes the current and the suggested one. Needs a positive class."""
    suggestion: Suggestion | None = None
    prevalence: float | None = None
    """The share of positives that `points` and `suggestion` were worked out for, if not the test's own."""
    max_error: float = 0.0
    """A bound on the error of the score metrics; 0 when they are exact."""
    label: str | None = None
    """Where there is one score, the class that it is of."""
    scored_outcomes: Outcomes | None = None
    """If some rows have no score: the first curve's class in the rest, which are all that is shown here."""


class Use(Record, frozen=True):
    """What matters where the model is used, as stated by its authors."""

    priority: Priority | None = None
    cost_fn: float | None = None
    cost_fp: float | None = None
    target_recall: float | None = None
    target_precision: float | None = None
    prevalence: float | None = None


class AtPrevalence(Record, frozen=True):
    """What the predictions would be worth if positives were `use.prevalence` of all cases."""

    precision: Estimate
    npv: Estimate
    shares: Outcomes


class Slice(Record, frozen=True):
    column: str
    label: str
    n: int
    weak: bool
    metrics: dict[str, Estimate]
    rest_accuracy: float | None = None


class Gap(Record, frozen=True):
    """The widest distance between two groups on a metric; if that is unclear, the clearest one."""

    metric: str
    highest: str
    lowest: str
    difference: Estimate
    clear: bool
    """More than chance would give among this many groups."""


class GroupingResult(Record, frozen=True):
    column: str
    min_group: int
    pooled_groups: int = 0
    ordered: bool = False
    gaps: tuple[Gap, ...] = ()
    max_error: float = 0.0
    """A bound on the error of its groups' score metrics; 0 when they are exact."""


class MovedCell(Record, frozen=True):
    """A cell of the matrix under both models, scaled to the candidate's total when unpaired."""

    actual: str
    predicted: str
    baseline: float
    candidate: float


class Shift(Record, frozen=True):
    """The change in one class's recall, or (with `column`) in one group's accuracy."""

    label: str
    baseline: float
    candidate: float
    difference: Estimate
    change: Change
    column: str | None = None


class CostChange(Record, frozen=True):
    """Each model's cost for each case, at `use.prevalence` or else at this test's share of positives."""

    baseline: float
    candidate: float
    difference: Estimate


class Comparison(Record, frozen=True):
    """Differences are candidate minus baseline."""

    paired: bool
    fixed: int | None
    broken: int | None
    mcnemar_p: float | None
    differences: dict[str, Estimate]
    changes: dict[str, Change]
    verdict: Change
    deciding_metric: str
    """The metric that gives the verdict, unless there is a `cost`."""
    baseline_metrics: dict[str, Estimate]
    baseline_n: int
    baseline_name: str | None = None
    baseline_version: str | None = None
    paired_by: PairedBy | None = None
    moved_cells: tuple[MovedCell, ...] = ()
    classes: tuple[Shift, ...] = ()
    groups: tuple[Shift, ...] = ()
    cost: CostChange | None = None
    scored_rows: int | None = None
    """The paired rows that both models have a score for, if not all. Scores are compared on these alone."""
    candidate_metrics: dict[str, Estimate] = {}
    """This model's score metrics on those rows, if it has scores for others too."""
    unlike: Literal["weights", "classes"] | None = None
    """How two unpaired tests clearly differ: only one is weighted, or in their mix of classes."""


class Gate(Record, frozen=True):
    """A rule and its verdict. Over many classes or groups, the figures are those of the worst."""

    rule: str
    verdict: GateVerdict
    metric: str
    operator: Literal[">=", ">", "<=", "<", "max_drop"]
    limit: float
    estimate: Estimate
    """The metric, or for `max_drop` its difference from the baseline."""
    part: Literal["value", "low", "high"] = "value"
    label: str | None = field(default=None, name="subject")
    """The class, or with `column` the group, that `estimate` is of."""
    column: str | None = None
    checked: int = 1
    not_passed: int = 0
    rows_needed: int | None = None


class Model(Record, frozen=True):
    name: str | None = None
    version: str | None = None
    date: str | None = None
    lang: str | None = None
    link: str | None = None
    class_names: dict[str, str] = {}
    about: About = About()


class Run(Record, frozen=True):
    """The CI run that made the results."""

    commit: str | None = None
    url: str | None = None


class Evaluation(Record, frozen=True, kw_only=True):
    format_version: int
    tool_version: str
    n: int
    weighted: bool
    labels: tuple[str, ...]
    positive: str | None
    threshold: float | None
    metrics: dict[str, Estimate]
    no_skill: dict[str, float]
    """What a model that ignores its input would score; see each metric's `guess`."""
    classes: tuple[ClassResult, ...]
    matrix: Matrix
    slices: tuple[Slice, ...]
    comparison: Comparison | None
    gates: tuple[Gate, ...]
    notices: tuple[Notice, ...]
    source: Source
    scores: Scores | None = None
    groupings: tuple[GroupingResult, ...] = ()
    use: Use = Use()
    at_prevalence: AtPrevalence | None = None
    allow_inconclusive: bool = False
    model: Model = Model()
    run: Run | None = None

    def notice(self, code: NoticeCode) -> Notice | None:
        return next((notice for notice in self.notices if notice.code == code), None)

    @property
    def scored_label(self) -> str | None:
        """The class that the one score is of; None with a score for each of many."""
        scores = self.scores
        if scores and scores.label is not None:
            return scores.label
        if len(self.labels) > 2:
            return None
        # Saved results need not have `scores.label`.
        return scores.curves[0].label if scores and scores.curves else self.positive or self.labels[-1]

    @property
    def passed(self) -> bool:
        allowed = ("pass", "inconclusive") if self.allow_inconclusive else ("pass",)
        return all(gate.verdict in allowed for gate in self.gates)
