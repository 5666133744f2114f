"""Made-up card payments, scored by a made-up fraud model and by its predecessor."""

import math
import random
from statistics import NormalDist

ROWS = 6000
FRAUD_SHARE = 0.12
# Each channel's share of payments, and how far apart the model puts its fraud and its legitimate ones.
CHANNELS = {"web": (0.42, 3.1), "app": (0.30, 3.2), "in store": (0.20, 3.3), "phone": (0.08, 1.7)}
REGIONS = ("north", "east", "south", "west")


def synthetic_csv() -> bytes:
    # Only `random()` is promised to give the same numbers in every Python version.
    uniform = random.Random(7).random
    lines = ["id,actual,predicted,score,previous,channel,region,amount"]
    for row in range(1, ROWS + 1):
        is_fraud, channel = uniform() < FRAUD_SHARE, _channel(uniform())
        noise, older_noise, size = (NormalDist().inv_cdf(uniform()) for _ in range(3))
        evidence = noise + CHANNELS[channel][1] * is_fraud
        score, older_score = (
            _probability(evidence),
            _probability(evidence + 0.55 * older_noise - 0.15 * is_fraud),
        )
        region = REGIONS[int(uniform() * len(REGIONS))]
        labels = f"{_label(is_fraud)},{_label(score >= 0.5)}"
        amount = math.exp(3.7 + size)
        lines.append(f"{row},{labels},{score},{_label(older_score >= 0.5)},{channel},{region},{amount:.2f}")
    return "\n".join([*lines, ""]).encode()


def _channel(draw: float) -> str:
    for channel, (share, _) in CHANNELS.items():
        if (draw := draw - share) < 0:
            return channel
    return channel


def _probability(evidence: float) -> float:
    return round(1 / (1 + math.exp(5.4 - 2.6 * evidence)), 4)


def _label(is_fraud: bool) -> str:
    return "fraud" if is_fraud else "legitimate"
