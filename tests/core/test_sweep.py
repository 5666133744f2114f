import numpy as np
import pytest

from cmreport.core import score_metrics
from cmreport.core.counts import ScoreCounts, ScoreTally, Tally
from cmreport.core.sweep import condensed


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_merging_runs_of_negatives_changes_no_metric_or_interval(monkeypatch, seed, weighted):
    random, ones = np.random.default_rng(seed), np.ones(500)
    actual, weight = random.random(500) < 0.1, random.choice([0, 0.5, 3], 500)
    rows = Tally(ones, weight, weight**2) if weighted else Tally.unweighted(ones)
    tally = ScoreTally.of((random.normal(size=500) + actual).round(2), actual, rows)
    assert len(condensed(tally).score) < len(tally.score) / 2

    def rankings():
        return score_metrics.score_metrics(ScoreCounts({"1": tally}, False), "1").by_class["1"]

    merged = rankings()
    monkeypatch.setattr(score_metrics, "condensed", lambda tally: tally)
    assert merged == {key: pytest.approx(whole, rel=1e-10) for key, whole in rankings().items()}
