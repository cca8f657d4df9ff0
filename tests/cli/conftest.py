import pytest

from tests.cli.shell import Shell


@pytest.fixture
def shell(tmp_path):
    """An empty folder, with nothing running."""
    with Shell(tmp_path) as shell:
        yield shell


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    """A folder in which `onereply up` runs."""
    with Shell(tmp_path_factory.mktemp("running")) as shell:
        shell.up()
        yield shell
