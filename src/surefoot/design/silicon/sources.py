"""Everything that the tools are given: Verilog, testbench, vectors and scripts."""

from dataclasses import dataclass

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from surefoot.design.silicon.adversarial import adversarial_vectors
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.golden import golden_vectors
from surefoot.design.silicon.protocol import Architecture, ChipCommand, address_bits
from surefoot.design.silicon.reference import Action, Vector, expected_counts

VECTORS_VERSION = 1
GOLDEN = "golden"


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
    files = _filled_templates(design)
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


def filled(name: str, design: Design, /, **values: object) -> str:
    """The text of the file `name`, from its template."""
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    channel_bits, bin_bits = address_bits(design)
    return environment.get_template(f"{name}.j2").render(
        design=design,
        Action=Action,
        ChipCommand=ChipCommand,
        channel_bits=channel_bits,
        bin_bits=bin_bits,
        word_address_bits=(design.memory.words - 1).bit_length(),
        **values,
    )


def _filled_templates(design: Design) -> dict[str, str]:
    files = {name: filled(name, design) for name in ("README.md", "testbench.v", "drive.constr")}
    for architecture in Architecture:
        files |= {name: filled(name, design) for name in architecture.sources}
        for stem, suffix in (("synthesis", "ys"), ("timing", "tcl")):
            files[f"{stem}_{architecture}.{suffix}"] = filled(
                f"{stem}.{suffix}", design, architecture=architecture
            )
    return files
