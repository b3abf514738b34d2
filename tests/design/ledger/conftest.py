from pathlib import Path

import pytest

from surefoot.commands._ledger import ledger
from surefoot.core.policy import Policy
from surefoot.design.ledger import account
from surefoot.design.ledger.subject import load_subject


@pytest.fixture(scope="session")
def designs():
    return Path(__file__).parents[3] / "examples" / "designs"


@pytest.fixture(scope="session")
def mars():
    return ledger("greeter", out=None)


@pytest.fixture
def greeter():
    return load_subject("greeter", None, Policy(), print)


@pytest.fixture
def only(monkeypatch):
    """Leaves out every budget but these, and the finite elements, to save time."""

    def keep(*names):
        budgets = [
            (name, [part for part in parts if part.__name__ != "thigh_elements"])
            for name, parts in account.BUDGETS
            if name in ("body", *names)
        ]
        monkeypatch.setattr(account, "BUDGETS", budgets)

    return keep
