"""Everything that the tools are given: Verilog, testbench, vectors and scripts."""

from dataclasses import dataclass

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from surefoot.core.errors import InputError
from surefoot.design.silicon.adversarial import adversarial_vectors
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.golden import golden_vectors
from surefoot.design.silicon.protocol import Architecture, address_bits
from surefoot.design.silicon.reference import Action, Vector, expected_counts

VECTORS_VERSION = 1
GOLDEN = "golden"
_INSTALL = "Install it with: pip install 'surefoot[silicon]'"


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    stamps: int
    reads: int


@dataclass(frozen=True, slots=True)
class Sources:
    files: dict[str, str]
    """The text of each, by its name."""
    cases: tuple[Case, ...]
    expected: tuple[int, ...]
    """The reference's answer to each read."""


def make_sources(design: Design, seed: int) -> Sources:
    files = _verilog(design) | _filled_templates(design)
    random = np.random.default_rng(seed)
    cases = {GOLDEN: golden_vectors(design.receiver, random)} | adversarial_vectors(design, random)
    vectors = [vector for case in cases.values() for vector in case]
    expected = expected_counts(design.receiver, vectors)
    files["vectors.txt"] = vector_text(vectors, expected)
    counted = (
        Case(
            name, *(sum(vector.action is action for vector in case) for action in (Action.STAMP, Action.READ))
        )
        for name, case in cases.items()
    )
    return Sources(files, tuple(counted), tuple(expected))


def vector_text(vectors: list[Vector], expected: list[int]) -> str:
    answers = iter(expected)
    lines = (
        f"{action.value} {channel} {bin_} {next(answers) if action is Action.READ else 0}\n"
        for action, channel, bin_ in vectors
    )
    return f"# version {VECTORS_VERSION}: action channel bin expected_count\n" + "".join(lines)


def _verilog(design: Design) -> dict[str, str]:
    try:
        from amaranth._toolchain.yosys import YosysError

        from surefoot.design.silicon.rtl.verilog import modules
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("amaranth"):
            raise
        raise InputError("the histogram block is written in Amaranth, which is missing", _INSTALL) from None
    try:
        return modules(design)
    except YosysError as error:
        raise InputError(f"Amaranth could not run its own Yosys: {error}", _INSTALL) from None


def _filled_templates(design: Design) -> dict[str, str]:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    channel_bits, bin_bits = address_bits(design)
    environment.globals.update(
        design=design,
        Action=Action,
        channel_bits=channel_bits,
        bin_bits=bin_bits,
        word_address_bits=(design.memory.words - 1).bit_length(),
    )
    names = ("testbench.v", "histogram_macro.v", "drive.constr")
    files = {name: environment.get_template(f"{name}.j2").render() for name in names}
    for architecture in Architecture:
        for stem, suffix in (("synthesis", "ys"), ("timing", "tcl")):
            template = environment.get_template(f"{stem}.{suffix}.j2")
            files[f"{stem}_{architecture}.{suffix}"] = template.render(architecture=architecture)
    return files
