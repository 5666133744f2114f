"""A site of 200 cards, beside one report of a peer: python -m tests.benchmarks.site PEERS

PEERS is the folder that `peers.py` takes. The site holds 20 models with 10 versions each, and no
two cards are alike.
"""

import argparse
import itertools
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import CMREPORT, hardware, run
from tests.publish.site.samples import named, saved, spam_filter

MODELS, VERSIONS = 20, 10


def result(model, version, with_scores):
    evaluation = spam_filter(model * 100 + version, 1.5 + model / 25 + version / 15, with_scores=with_scores)
    return named(evaluation, f"Filter {model}", f"1.{version}", f"Inbox {model % 4}", ["recall>=0.7"])


def timed(command):
    """Seconds on the clock and on all cores, and megabytes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, megabytes = run(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, megabytes


def one_round(peers, folder):
    yield (
        "scikit-learn, `small`",
        timed([sys.executable, peers / "with_sklearn.py", folder / "small.csv", folder / "peer.html"]),
    )
    for kind in ("labels", "scores"):
        shutil.rmtree(folder / "public", ignore_errors=True)
        command = [CMREPORT, "site", "-o", folder / "public", folder / kind]
        yield f"With {kind}: first build", timed(command)
        yield f"With {kind}: rebuild, nothing changed", timed(command)
        yield f"With {kind}: rebuild, one new version", timed([*command, folder / f"new-{kind}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments, runs = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run(
            [sys.executable, arguments.peers / "workloads.py", "small", folder / "small.csv", "1"], check=True
        )
        for kind in ("labels", "scores"):
            pairs = itertools.product(range(MODELS), range(VERSIONS))
            saved(folder / kind, *(result(*pair, kind == "scores") for pair in pairs))
            saved(folder / f"new-{kind}", result(0, VERSIONS, kind == "scores"))
        for _ in range(arguments.runs):
            for name, measured in one_round(arguments.peers, folder):
                runs.setdefault(name, []).append(measured)
    medians = {
        name: [*map(statistics.median, zip(*measured, strict=True))] for name, measured in runs.items()
    }
    peer = next(iter(medians.values()))[0]
    print(f"{hardware()}; median of {arguments.runs} runs\n")
    print("| Run | Seconds | Over the peer's | CPU seconds | Peak MB |\n|---|--:|--:|--:|--:|")
    for name, (seconds, cpu, megabytes) in medians.items():
        print(f"| {name} | {seconds:.1f} | {seconds / peer:.1f}× | {cpu:.1f} | {megabytes:,.0f} |")


if __name__ == "__main__":
    main()
