"""Terminal summaries of the `site` commands."""

from collections.abc import Sequence

from surefoot.core.evidence.bring_up_results import SignedInspection, SiteDraft, SiteImport
from surefoot.report.blocks import Fact
from surefoot.report.summaries.terminal import show_facts, show_line

_LISTED = 8


def show_site(result: SiteDraft) -> None:
    show_facts(_draft_facts(result))
    show_line("`surefoot trials plan` lists what a robot must show there.")


def show_import(result: SiteImport) -> None:
    speeds = [f"{speed:g} m/s" for speed in result.speed_limits_mps]
    mapped = [
        Fact("Picture", str(result.picture)),
        Fact("Zones", _some_of(result.zones)),
        Fact("Walls", f"{result.walls_m2:.1f} m²"),
        Fact("Keep out", f"{result.keep_out_m2:.1f} m²", "with what is unmapped"),
        Fact("Speed limits", _some_of(speeds) or "none"),
        Fact("Start", "{:g}, {:g}, heading {:g} rad".format(*result.start)),
    ]
    show_facts([*_draft_facts(result), *mapped])
    show_line("Check the picture and the description. `surefoot changeset propose` then starts the signing.")


def show_inspection(result: SignedInspection) -> None:
    facts = [
        Fact("Inspection", str(result.file)),
        Fact("Zones", _some_of(result.zones)),
        Fact("Condition", result.condition, result.cause),
        Fact("Expires", result.expires, "or at a forecast of rain or frost"),
    ]
    show_facts(facts)
    show_line("`surefoot live --inspections FOLDER` gives the guard each file that is put in that folder.")


def _draft_facts(result: SiteDraft) -> list[Fact]:
    return [
        Fact("Description", str(result.description)),
        Fact("Gravity", f"{result.gravity_mps2:g} m/s²"),
        Fact("Signers", ", ".join(result.signers) or "none", "" if result.signers else "give --key"),
        *(Fact("New private key", str(path), "keep it to yourself") for path in result.new_keys),
    ]


def _some_of(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more
