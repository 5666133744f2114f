import pytest

from tests.inputs.counting.engines import ENGINES, on


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def table(engine, tmp_path):
    """Put columns on each engine in turn."""
    return lambda name="table", **columns: on(engine, columns, tmp_path, name)
