"""Whole processes, ours beside the peers', from a cold start: python -m tests.benchmarks.peers PEERS

PEERS is a folder with `workloads.py NAME OUT.csv SEED`, which writes an input, and a script
`with_TOOL.py IN.csv OUT.html` for each peer. The tools take turns, so that drift hits all alike.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import CMREPORT, hardware, run

WORKLOADS = ("small", "scores", "rows", "classes")


def commands(arguments, workload, data, page):
    # With a positive class the card has every section that scores allow.
    positive = ["--positive", "spam"] if workload in ("small", "scores") else []
    found = {"cmreport": [CMREPORT, "render", data, "-o", page, *positive]}
    for tool in arguments.tools:
        python = arguments.evidently_python if tool == "evidently" else sys.executable
        found[tool] = [python, arguments.peers / f"with_{tool}.py", data, page]
    return found


def measure(arguments, workload, folder):
    data, page = folder / f"{workload}.csv", folder / "report.html"
    subprocess.run(
        [sys.executable, arguments.peers / "workloads.py", workload, data, arguments.seed], check=True
    )
    tools = commands(arguments, workload, data, page)
    sizes, times = {}, {}
    for tool, command in tools.items():
        if first := run(command, arguments.timeout):
            sizes[tool], times[tool] = f"{first.megabytes:,.0f} | {page.stat().st_size / 1e3:,.0f}", []
    for _ in range(arguments.runs):
        for tool, measured in times.items():
            measured.append(run(tools[tool], memory=False).seconds)
    ours = statistics.median(times["cmreport"])
    for tool in tools:
        if tool in times:
            seconds = statistics.median(times[tool])
            cells = f"{seconds:.2f} | {seconds / ours:.1f}× | {sizes[tool]}"
        else:
            cells = f"over {arguments.timeout} | over {arguments.timeout / ours:.0f}× | |"
        print(f"| {workload} | {tool} | {cells} |", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peers", type=Path)
    parser.add_argument("--workloads", nargs="+", default=WORKLOADS)
    parser.add_argument("--tools", nargs="*", default=["sklearn"], help="any of sklearn, pycm, evidently")
    parser.add_argument("--evidently-python", default=sys.executable, help="Evidently needs an older pandas")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--timeout", type=int, default=60)
    parser.add_argument("--seed", default="1")
    arguments = parser.parse_args()
    print(f"{hardware()}; median of {arguments.runs} runs\n")
    print("| Workload | Tool | Seconds | Time over ours | Peak MB | Page kB |\n|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for workload in arguments.workloads:
            measure(arguments, workload, Path(folder))


if __name__ == "__main__":
    main()
