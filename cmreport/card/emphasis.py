"""Which metrics a card leads with."""

from cmreport.core.results import Evaluation, Use
from cmreport.settings import Priority

_OF_POSITIVE_CLASS = {"recall": "recall", "precision": "precision", "balanced": "f1"}
_OF_ALL_CLASSES = {"recall": "recall_macro", "precision": "precision_macro", "balanced": "f1_macro"}


def stated_priority(use: Use) -> Priority | None:
    """The priority as given, or as the costs or the target imply it."""
    if use.priority:
        return use.priority
    if use.cost_fn and use.cost_fp:
        if use.cost_fn == use.cost_fp:
            return "balanced"
        return "recall" if use.cost_fn > use.cost_fp else "precision"
    if use.target_recall:
        return "recall"
    return "precision" if use.target_precision else None


def key_metrics(evaluation: Evaluation) -> list[str]:
    """Four metric keys, with the one that matters most first."""
    priority = stated_priority(evaluation.use)
    if evaluation.positive is not None:
        keys = [*_OF_POSITIVE_CLASS.values(), "accuracy"]
        lead = _OF_POSITIVE_CLASS[priority or "balanced"]
    else:
        keys = ["accuracy", *_OF_ALL_CLASSES.values()]
        imbalanced = any(notice.code == "imbalance" for notice in evaluation.notices)
        lead = _OF_ALL_CLASSES[priority or "balanced"] if priority or imbalanced else "accuracy"
    return sorted(keys, key=lambda key: key != lead)
