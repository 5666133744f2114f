"""Which metrics a card leads with."""

from cmreport.core.deciding import OF_ALL_CLASSES, OF_POSITIVE_CLASS, priority_of
from cmreport.core.results import Evaluation


def key_metrics(evaluation: Evaluation) -> list[str]:
    """Four metric keys, with the one that matters most first."""
    priority = priority_of(evaluation)
    if evaluation.positive is not None:
        keys = [*OF_POSITIVE_CLASS.values(), "accuracy"]
        lead = OF_POSITIVE_CLASS[priority or "balanced"]
    else:
        keys = ["accuracy", *OF_ALL_CLASSES.values()]
        lead = OF_ALL_CLASSES[priority] if priority else "accuracy"
    return sorted(keys, key=lambda key: key != lead)
