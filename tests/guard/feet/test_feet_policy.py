import pytest

from surefoot.core.errors import InputError
from surefoot.core.policy import load_policy


@pytest.mark.parametrize(
    "setting",
    [
        "compliance: {from_label: allowed}",
        "compliance: {fit: [damping]}",
        "contact: {on_share: 0.02}",
        "slip: {unknown_is: STICK}",
        "slip: {on_slip: [capture_step]}",
        "traction: {safety_factor: 0.9}",
        "traction: {live_lower_bound: raises_admitted}",
    ],
)
def test_no_file_can_switch_a_rule_off(tmp_path, setting):
    (tmp_path / "policy.yaml").write_text(f"feet:\n  {setting}\n")
    with pytest.raises(InputError, match="line 2"):
        load_policy(tmp_path / "policy.yaml")
