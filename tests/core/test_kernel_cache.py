import importlib
import shutil
import sys

import pytest

FILES = {
    "constants": "GAIN = 2.0\nOFFSET = 1.0\n",
    "leaf": "from toy.constants import GAIN\n@kernel\ndef leaf(x):\n    return GAIN * x\n",
    "middle": "from toy import constants, leaf\n@kernel\ndef middle(x):\n    return leaf.leaf(x) + constants.OFFSET\n",
    "top": (
        "from toy.middle import middle\n@kernel\ndef top(x):\n    return middle(x) + LATE\n"
        "@kernel\ndef apart(x):\n    return -x\nLATE = 100.0\n"
    ),
}


@pytest.fixture
def start(monkeypatch):
    """Imports the toy package afresh, as a new process would. Gives top(10) and which kernels were compiled."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(root):
        with monkeypatch.context() as patch:
            patch.syspath_prepend(root)
            try:
                top = importlib.import_module("toy.top")
                value = top.top(10.0)
                top.apart(1.0)
                kernels = (sys.modules["toy.leaf"].leaf, top.middle, top.top, top.apart)
            finally:
                for name in [name for name in sys.modules if name.split(".")[0] == "toy"]:
                    del sys.modules[name]
        return value, [each.__name__ for each in kernels if each.stats.cache_misses]

    return run


def edit(root, name, old, new):
    file = root / "toy" / f"{name}.py"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_kernel_is_compiled_again_when_what_it_reaches_changes_and_only_then(tmp_path, start):
    first, root = tmp_path / "first", tmp_path / "copy"
    (first / "toy").mkdir(parents=True)
    for name, text in FILES.items():
        (first / "toy" / f"{name}.py").write_text(
            "from surefoot.core.numerics.compiled import kernel\n" + text
        )
    assert start(first) == (121.0, ["leaf", "middle", "top", "apart"])

    shutil.copytree(first, root, copy_function=shutil.copy)
    edit(root, "leaf", "@kernel\ndef leaf(x):\n", "# A remark.\n\n@kernel\ndef leaf(x):\n")
    assert start(root) == (121.0, [])

    edit(root, "leaf", "GAIN * x", "GAIN * x * x")
    assert start(root) == (301.0, ["leaf", "middle", "top"])
    edit(root, "constants", "GAIN = 2.0", "GAIN = 3.0")
    assert start(root) == (401.0, ["leaf", "middle", "top"])
    edit(root, "constants", "OFFSET = 1.0", "OFFSET = 2.0")
    assert start(root) == (402.0, ["middle", "top"])
    edit(root, "top", "LATE = 100.0", "LATE = 200.0")
    assert start(root) == (502.0, ["top"])

    (kept,) = (root / "toy" / "__pycache__").glob("top.top.*")
    kept.write_bytes(kept.read_bytes()[:-100])
    assert start(root) == (502.0, ["top"])
