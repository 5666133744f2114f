"""Make the parts of a site on every core that this process may use."""

import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

from cmreport.processes import start_module
from cmreport.publish.site.pages import Made, Site
from cmreport.publish.site.parts import Part

# A worker takes about as long to start as this many parts take to make.
PARTS_WORTH_A_WORKER = 12
MOST_PROCESSES = 8


def make_all(site: Site, parts: Sequence[Part]) -> list[Made]:
    count = _process_count(len(parts))
    own, *shares = (parts[first::count] for first in range(count))
    with ThreadPoolExecutor(count) as pipes, ExitStack() as running:
        # A copy of the site leaves its cached wording behind.
        answers = [
            pipes.submit(_start(running).communicate, pickle.dumps((replace(site), share)))
            for share in shares
        ]
        made = [_make(site, own)]
        for share, answer in zip(shares, answers, strict=True):
            output, _ = answer.result()
            # If the worker failed, making its share here either works or shows why.
            made.append(pickle.loads(output) if output else _make(site, share))
    return [made[at % count][at // count] for at in range(len(parts))]


def _process_count(parts: int) -> int:
    wanted = min(MOST_PROCESSES, parts // PARTS_WORTH_A_WORKER)
    if wanted <= 1:
        return 1

    # Unlike `os.cpu_count`, this heeds a container's quota and the cores that the process may use.
    from joblib import cpu_count

    return min(wanted, int(cpu_count()))


def _make(site: Site, parts: Sequence[Part]) -> list[Made]:
    return [part.make(site) for part in parts]


def _start(running: ExitStack) -> subprocess.Popen[bytes]:
    worker = start_module(__name__)
    running.callback(worker.kill)
    return worker


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_make(*pickle.loads(sys.stdin.buffer.read()))))
