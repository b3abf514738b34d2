import json
import os
import resource
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The largest group is run first. This one needs few kernels, so the two workers do not both compile them."""
    for item in items:
        if item.nodeid.startswith(("tests/design/silicon", "tests/sim/devices", "tests/logs", "tests/core")):
            item.add_marker(pytest.mark.xdist_group("few_kernels"))


@pytest.fixture(autouse=True)
def state_home(tmp_path_factory, monkeypatch, request):
    """No test reads or writes the user's own saved walks."""
    folder = tmp_path_factory.getbasetemp() / "state" / sha256(request.node.nodeid.encode()).hexdigest()
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The folder of recordings made by others. Without it the test skips; in CI it fails."""
    folder = os.environ.get("SUREFOOT_DATA")
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    reason = "set SUREFOOT_DATA to the folder of real recordings (see docs/development.md)"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@dataclass
class Call:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def surefoot(capsys, tmp_path, monkeypatch):
    """Runs the command line in this process, from an empty folder."""
    from surefoot.cli import main

    monkeypatch.chdir(tmp_path)

    def call(*words):
        code = main([str(word) for word in words])
        return Call(code, *capsys.readouterr())

    return call


@pytest.fixture
def full_disk():
    """Within `full_disk(size)`, no file can grow past that many bytes."""

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
