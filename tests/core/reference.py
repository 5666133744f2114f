"""The interval methods as the manual states them: dense, slow, and sharing no code with the package."""

import numpy as np
from scipy import stats

Z = stats.norm.ppf(0.975)


def _shares(part, whole):
    return np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0)


def count_metrics(m):
    """From a dense matrix in which every class occurs. The positive class is 1."""
    n, tp, actual, predicted = m.sum(), np.diag(m), m.sum(axis=1), m.sum(axis=0)
    per_class = {
        "precision": _shares(tp, predicted),
        "recall": _shares(tp, actual),
        "f1": _shares(2 * tp, actual + predicted),
    }
    chance, accuracy = actual @ predicted / n**2, tp.sum() / n
    spread = np.sqrt((1 - actual @ actual / n**2) * (1 - predicted @ predicted / n**2))
    return {
        "accuracy": accuracy,
        "balanced_accuracy": per_class["recall"].mean(),
        "mcc": (accuracy - chance) / spread,
        "kappa": (accuracy - chance) / (1 - chance),
        **{f"{name}_macro": values.mean() for name, values in per_class.items()},
        **{f"{name}_weighted": values @ actual / n for name, values in per_class.items()},
        **({name: values[1] for name, values in per_class.items()} if len(m) == 2 else {}),
    }


def gradient(function, amounts, step=1e-5):
    nudges = step * np.eye(amounts.size).reshape(-1, *amounts.shape)
    slopes = [(function(amounts + nudge) - function(amounts - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, amounts.shape)


def beta_limits(value, size, corrected=None):
    x, y = np.sort([value, value if corrected is None else corrected]) * size
    return (
        stats.beta.ppf(0.025, x, size - x + 1) if x > 0 else 0,
        stats.beta.ppf(0.975, y + 1, size - y) if y < size else 1,
    )


def _smoothing(k):
    return np.where(np.eye(k), 0.5, 0.5 / (k - 1))


def count_interval(key, m, squares=None):
    signed, k = key in ("mcc", "kappa"), len(m)
    squares = m if squares is None else squares

    def metric(table):
        value = count_metrics(table)[key]
        return (value + 1) / 2 if signed else value

    unit = (squares.sum(axis=1) / m.sum(axis=1))[:, None]
    smooth = m + unit * _smoothing(k)
    variance = ((squares + unit**2 * _smoothing(k)) * gradient(metric, smooth) ** 2).sum()
    size = metric(smooth) * (1 - metric(smooth)) / variance * m.sum() / smooth.sum()
    corrected = None
    sizes = m.sum(axis=1)
    if key == "precision_weighted" or (key == "precision_macro" and len(set(sizes[sizes > 0])) == 1):
        named = m.sum(axis=0)
        precision = np.diag(m) / named
        corrected = (
            metric(m) - (precision * (1 - precision) * named / np.maximum(named - 1, 1)).sum() / m.sum()
        )
    if key == "f1_macro":
        involved = m.sum(axis=0) + m.sum(axis=1) - np.diag(m)
        j = np.diag(m) / involved
        corrected = min(1, metric(m) + np.mean(2 * j * (1 - j) / (1 + j) ** 3 / np.maximum(involved - 1, 1)))
    limits = np.array(beta_limits(metric(m), size, corrected))
    return tuple(2 * limits - 1 if signed else limits)


def ranking_metric(key, tally):
    """`tally` has a row of positives and a row of negatives, by falling score."""
    p, q = tally
    if key == "roc_auc":
        return p @ (q.sum() - np.cumsum(q) + q / 2) / (p.sum() * q.sum())
    return p @ (np.cumsum(p) / np.cumsum(p + q)) / p.sum()


def ranking_interval(key, actual, score):
    tally = np.array([[sum((score == s) & (actual == k)) for s in np.unique(score)[::-1]] for k in (1, 0)])
    smooth = np.pad(tally.astype(float), ((0, 0), (1, 1)), constant_values=0.5)
    variance = (smooth * gradient(lambda table: ranking_metric(key, table), smooth) ** 2).sum()
    t, n = ranking_metric(key, smooth), len(actual)
    return beta_limits(ranking_metric(key, tally), t * (1 - t) / variance * n / (n + 2))


def paired_interval(key, joint):
    """`joint` counts rows by (actual, baseline, candidate)."""
    k, n, models = len(joint), joint.sum(), (joint.sum(axis=2), joint.sum(axis=1))
    old, new = (gradient(lambda t: count_metrics(t)[key], m + _smoothing(k)) * (n + k) / n for m in models)
    change = new[:, None, :] - old[:, :, None]
    flips = sum(((np.diag(g)[:, None] - g) ** 2).sum() / (k - 1) for g in (old, new))
    variance = (joint * change**2).sum() - (joint * change).sum() ** 2 / n + 2 / k * flips
    difference = count_metrics(models[1])[key] - count_metrics(models[0])[key]
    return difference - Z * np.sqrt(variance), difference + Z * np.sqrt(variance)


def delong(actual, old, new):
    """The difference in ROC AUC and its variance, from every pair of a positive and a negative."""
    wins = [(np.sign(s[actual == 1, None] - s[None, actual == 0]) + 1) / 2 for s in (old, new)]
    change = wins[1] - wins[0]
    return change.mean(), sum(change.mean(axis=a).var(ddof=1) / change.shape[1 - a] for a in (0, 1))
