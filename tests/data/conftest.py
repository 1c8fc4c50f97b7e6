import pytest
from data.tables import run_data, write_table


@pytest.fixture
def data(tmp_path, capsys):
    """data("alo", X, y, "--l2 1")"""

    def run(method, X, y, options=""):
        return run_data(capsys, method, write_table(tmp_path / "table.csv", X, y), options)

    return run
