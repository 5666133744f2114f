"""Which metrics a card leads with."""

from cmreport.core.deciding import stated_priority
from cmreport.core.results import Evaluation

_OF_POSITIVE_CLASS = {"recall": "recall", "precision": "precision", "balanced": "f1"}
_OF_ALL_CLASSES = {"recall": "recall_macro", "precision": "precision_macro", "balanced": "f1_macro"}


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
