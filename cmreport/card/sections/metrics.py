"""The key numbers, and each count metric explained."""

from cmreport.card.blocks import Fold, KeyNumbers, Paragraph, Section
from cmreport.card.emphasis import key_metrics
from cmreport.card.explanations import Explainer
from cmreport.card.narrator import Narrator
from cmreport.core.metrics import METRICS


def key_numbers(narrator: Narrator) -> Section:
    tiles = tuple(map(Explainer(narrator).key_number, key_metrics(narrator.evaluation)))
    note = Paragraph(narrator.say("key_numbers.note"), "note")
    return Section("key-numbers", narrator.say("key_numbers.title"), (KeyNumbers(tiles), note))


def metrics_explained(narrator: Narrator) -> Section:
    explain = Explainer(narrator).explanation
    leading = key_metrics(narrator.evaluation)
    others = [
        key
        for key, metric in METRICS.items()
        if key in narrator.evaluation.metrics and key not in leading and metric.scope != "scores"
    ]
    fold = Fold(narrator.say("explain.more", count=len(others)), tuple(map(explain, others)))
    return Section("metrics", narrator.say("explain.title"), (*map(explain, leading), fold))
