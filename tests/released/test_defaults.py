"""A default is part of what a signature means, so none changes unnoticed."""

import pytest
from pydantic import create_model

from surefoot.core.files.values import in_full, stated
from surefoot.core.policy import Policy
from surefoot.core.site import Site, load_site
from tests.released.defaults import listed_defaults, present_defaults, signed_defaults

COMMAND = "Run `python -m tests.released.defaults`."


def test_every_key_has_its_first_default_listed():
    listed = listed_defaults()
    present = signed_defaults()
    assert len(dict(present)) == len(present), "Two sections share a class name and a key. Rename one class."
    assert not dict(present).keys() - listed.keys(), f"These keys are new. {COMMAND}"
    assert not listed.keys() - dict(present).keys(), (
        "Stored files hold these keys. Keep them, or rename the lines."
    )


def test_only_the_policy_s_defaults_change_and_each_change_is_noted():
    listed = listed_defaults()
    policy = dict(present_defaults(Policy))
    for name, default in signed_defaults():
        defaults = listed.get(name, [default])
        if name in policy:
            assert default == defaults[-1], f"The default of {name} has changed. {COMMAND}"
        else:
            assert [default] == defaults, f"Stored files rely on the default of {name}. Put it back."


@pytest.mark.parametrize("change", [{"enclosed": (bool, True)}, {"map_version": (int, 2)}])
def test_a_site_that_relies_on_a_changed_default_has_another_hash(change):
    yard = load_site("yard")
    later_release = create_model("Site", __base__=Site, **change)
    assert later_release(**stated(yard)).sha256 != yard.sha256
    assert later_release(**in_full(yard)).sha256 == yard.sha256


def test_sets_are_written_in_order():
    assert in_full(Policy())["carry"]["release"]["never"] == ["FRAGILE", "HAZMAT", "LIQUID", "UNKNOWN"]
