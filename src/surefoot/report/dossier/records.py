"""The end of a dossier: its signatures, and an annex with every record and the table behind it."""

import base64
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from surefoot.core.evidence.admitted import AnyTrial
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.digest import SHORT
from surefoot.evidence.dossier.contents import DossierContents, EnclosedTable
from surefoot.evidence.dossier.verification import CLAIMS
from surefoot.evidence.trials.procedures import PROCEDURES
from surefoot.evidence.trials.steps import STEPS
from surefoot.evidence.trials.table import read_cells
from surefoot.guard.gates.approval import signed_by
from surefoot.guard.gates.scope import kind_of
from surefoot.report.blocks import MISSING, Table
from surefoot.report.dossier.parts import LONGEST_WORD, Block, Command, Download, Form, Part
from surefoot.report.pages.sections.evidence import record_table

PAGE_LETTERS = 96
"""As many as fit across A4 in the annex's type, even if they are capitals."""
_LINE_LETTERS = 6

Line = tuple[int, dict[str, str]]


def signatures_part(contents: DossierContents) -> Part:
    verifying: list[Block] = [
        "The site's file names the keys, so get it from someone whom you trust, apart from this dossier. Then run:",
        Command("surefoot dossier THIS-FILE.html --site YOUR-SITE.yaml"),
        Table(("Check", "Passes when"), list(CLAIMS.items())),
        "Add --robot and --store for the last two. No signature covers this dossier's date, the records that do not "
        "count, the disputed zones or the names of files. Paper cannot be verified: print it yourself, from the file.",
    ]
    review = Table(("Reviewer", "Role", "Decision", "Date", "Signature"), [("",) * 5] * 2)
    return Part(
        "Signatures",
        parts=[
            Part("What was signed", _signed(contents)),
            Part("How to verify it", verifying),
            Part("The reviewers", [Form(review)]),
        ],
    )


def _signed(contents: DossierContents) -> list[Block]:
    approval = contents.admitted.approval
    trust = contents.site.trust
    if approval is None or trust is None:
        return ["Nothing. No change set puts this evidence in force under a key that the site trusts."]
    change = approval.change
    valid = signed_by(approval, trust)
    given = {signature.key: signature.signature for signature in approval.signatures}
    terms = [
        ("Change set", f"{change.number} of {change.site}"),
        ("Reason", change.reason),
        ("Proposed", change.proposed),
        ("Expires", change.expires.isoformat() if change.expires else "Never"),
        ("Its id, which each key signs", change.id),
        ("The site's SHA-256", change.site_sha256),
        ("Signatures", f"{len(valid)} valid, and the site requires {trust.required}"),
    ]
    signers = [
        (
            signer.name,
            signer.key,
            given[signer.key] if signer.name in valid and signer.key in given else "Has not signed",
        )
        for signer in trust.signers
    ]
    return [Table(("", ""), terms), Table(("Signer", "Public key", "Ed25519 signature"), signers)]


def annex_part(contents: DossierContents, in_force: Sequence[AnyTrial]) -> Part:
    admitted = contents.admitted
    shown: set[str] = set()
    parts = [_set_aside(contents)]
    for kind in TrialKind:
        trials = [trial for trial in admitted.records if kind_of(trial) is kind]
        if not trials:
            continue
        idle = [trial for trial in trials if trial not in in_force]
        blocks: list[Block] = (
            [f"How a real robot is tried: {PROCEDURES[kind].rig}"] if kind in PROCEDURES else []
        )
        blocks.append(record_table(admitted, [trial for trial in trials if trial in in_force], "In force"))
        blocks.append(record_table(admitted, idle, "Not in force, since the gates do not pass them"))
        for sha256 in dict.fromkeys(each for trial in trials for each in trial.logs):
            blocks += _source(contents, kind, sha256, sha256 in shown)
            shown.add(sha256)
        parts.append(Part(str(kind), blocks))
    lead = (
        "Each record names its tables by SHA-256, under the signature. A table is given whole, so it may have rows for "
        "other records too. A value that a group's rows share stands once, above them."
    )
    return Part("Annex: the trials", [lead], parts)


def _set_aside(contents: DossierContents) -> Part:
    title = "Records that do not count"
    if contents.set_aside is None:
        return Part(title, ["No store was read, so any failed, revoked or superseded trial is not shown."])
    rows = [
        (each.id[:SHORT], each.trial, f"{each.made:%Y-%m-%d}", each.status, f"It {each.why}.")
        for each in contents.set_aside
    ]
    table = Table(("Record", "Trial", "Made", "Status", "Why"), rows)
    return Part(title, [table if rows else "The store holds none for this robot at this site."])


def _source(contents: DossierContents, kind: TrialKind, sha256: str, already_shown: bool) -> list[Block]:
    table = next((each for each in contents.tables if each.sha256 == sha256), None)
    if table is None and sha256 in contents.logs:
        return [f"The log {contents.logs[sha256]} is not enclosed. Its SHA-256 is {sha256}."]
    if table is None:
        return [f"MISSING: the table or log with the SHA-256 {sha256} was not found."]
    if already_shown:
        return [f"The table {table.name} is given above."]
    download = Download(table.name, base64.b64encode(table.content).decode(), sha256)
    apart_by = STEPS[kind].row.apart_by if kind in STEPS else ()
    groups: dict[tuple[str | None, ...], list[Line]] = defaultdict(list)
    for line, cells in _lines(table):
        groups[tuple(cells.get(name) for name in apart_by)].append((line, cells))
    return [download, *(block for lines in groups.values() for block in _printed(lines))]


def _lines(table: EnclosedTable) -> list[Line]:
    with tempfile.TemporaryDirectory(prefix="surefoot-") as folder:
        path = Path(folder) / "table.csv"
        path.write_bytes(table.content)
        return list(read_cells(path))


def _printed(lines: list[Line]) -> Iterator[Table]:
    """A wide table is cut into several, and a long, narrow one is folded to run side by side."""
    names = list(dict.fromkeys(name for _, cells in lines for name in cells))
    varying = [name for name in names if len({cells.get(name) for _, cells in lines}) > 1] or names
    title = "; ".join(f"{name} {lines[0][1][name]}" for name in names if name not in varying)
    letters = {name: _letters(name, lines) for name in varying}
    cuts: list[list[str]] = [[]]
    for name in varying:
        if sum(letters[each] for each in (*cuts[-1], name)) > PAGE_LETTERS - _LINE_LETTERS:
            cuts.append([])
        cuts[-1].append(name)
    for shown in cuts:
        columns = ["Line", *(name.replace("_", " ") for name in shown)]
        rows = [[str(line), *(cells.get(name, MISSING) for name in shown)] for line, cells in lines]
        fitting = PAGE_LETTERS // (_LINE_LETTERS + sum(letters[name] for name in shown))
        folds = max(1, min(fitting, len(rows) // 3))
        height = math.ceil(len(rows) / folds)
        rows += [[""] * len(columns)] * (height * folds - len(rows))
        folded = [[cell for row in rows[index::height] for cell in row] for index in range(height)]
        yield Table(columns * folds, folded, title if shown is cuts[0] else "The same lines, continued")


def _letters(name: str, lines: list[Line]) -> int:
    """The width of a column, with its gaps. Text wraps between words, and a very long word anywhere."""
    words = [*name.split("_"), *(word for _, cells in lines for word in cells.get(name, "").split())]
    return min(max(map(len, words)), LONGEST_WORD) + 2
