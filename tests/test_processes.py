import subprocess
import sys


def printed(*lines, cwd=None):
    command = [sys.executable, "-c", "\n".join(["import sys", *lines])]
    return subprocess.run(command, capture_output=True, text=True, check=True, cwd=cwd).stdout.split()


def test_less_of_scipy_is_loaded_until_more_is_needed():
    found = printed(
        "from cmreport.processes import load_less_of_scipy",
        "load_less_of_scipy()",
        "from scipy.special import betainc, betaincinv, gammaincinv, gammaln",
        "print(betaincinv(1, 1, 0.25), 'scipy.special._basic' in sys.modules)",
        "from scipy.special import comb",
        "print(comb(5, 2), 'scipy.special._basic' in sys.modules)",
    )
    assert found == ["0.25", "False", "10.0", "True"]


def test_the_second_process_draws_every_kind_of_chart(tmp_path):
    found = printed(
        "import atexit",
        "from cmreport.cli import main",
        "atexit.register(lambda: print('altair' in sys.modules))",
        "sys.argv[1:] = ['demo']",
        "main()",
        cwd=tmp_path,
    )
    assert found[-1] == "False"
    assert (tmp_path / "model-card.html").read_text(encoding="utf-8").count("<svg font-family") > 6
