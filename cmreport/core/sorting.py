"""Many scores put in order, each with its class."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

_WORTH_THREADS = 100_000

Arrays = Sequence[NDArray[np.float64]]


def falling(positives: Arrays, negatives: Arrays) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """All the scores from the highest down, and which of them are positives'.

    Sorting the classes apart and merging them is several times as fast as an argsort of them all.
    """
    scores, size = np.concatenate([np.empty(0), *positives, *negatives]), sum(map(len, positives))
    runs = sorted(np.split(scores, sorted([size, len(scores) // 2])), key=len, reverse=True)
    if len(scores) < _WORTH_THREADS:
        for run in runs:
            run.sort()
    else:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(np.ndarray.sort, runs))
    order = np.argsort(scores, kind="stable")[::-1]
    return scores[order], order < size
