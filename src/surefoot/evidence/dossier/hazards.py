"""Reads `hazards.yaml`: each hazard that the guard acts on, with its bounds, its trials and its audit rules."""

from importlib.resources import files

from ruamel.yaml import YAML

from surefoot.analysis.audit.judge import SPEED_OBEYED, WHOLE, every_rule
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.description import Section
from surefoot.core.kinds import Mode
from surefoot.evidence.dossier.contents import DossierContents
from surefoot.evidence.store import audit_rule
from surefoot.logs.run.header import RunHeader


class Hazard(Section):
    name: str
    situation: str
    bounds: tuple[str, ...]
    trials: tuple[TrialKind, ...]
    rules: tuple[str, ...]
    residual: tuple[str, ...]
    needs_hands: bool = False


class Hazards(Section):
    hazards: tuple[Hazard, ...]
    misuse: dict[str, str]
    """What someone may do, and what the guard then does."""
    not_addressed: tuple[str, ...]


def load_hazards() -> Hazards:
    text = files(__package__).joinpath("hazards.yaml").read_bytes()
    return Hazards.model_validate(YAML(typ="safe").load(text))


def audit_claims(contents: DossierContents) -> dict[str, str]:
    """What each rule of an audit requires of a run, by its name."""
    header = RunHeader(
        robot=contents.robot,
        site=contents.site,
        policy=contents.policy,
        admitted=contents.admitted,
        mode=Mode.SERVICE,
        joint_names=(),
    )
    claims = {rule.name: rule.claim for rule in every_rule(header, Disturbances())}
    return claims | {"log_whole": WHOLE, "speed_obeyed": SPEED_OBEYED, audit_rule.NAME: audit_rule.CLAIM}
