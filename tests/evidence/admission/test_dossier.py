"""The dossier, as its writer and its reviewer meet it."""

import base64
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from pytest import approx

from surefoot.commands import dossier, limits
from surefoot.core.files.description import BUILTIN
from surefoot.core.robot import load_robot
from surefoot.core.stated_case import StatedCase
from surefoot.evidence.dossier.contents import embedded_in, read_contents
from surefoot.guard.physics.model.humanoid import humanoid_spec
from surefoot.report.dossier.page import dossier_page
from tests.evidence.admission.signed_lab import ADMITTED, SUBJECT, edit

FILE = Path("surefoot-out/walker-lab-dossier.html")


class Read(HTMLParser):
    """The text that a reader sees, the rows of the tables under each heading, and the tags."""

    def __init__(self, path):
        super().__init__()
        self.text, self.rows, self.tags, self.links = "", {}, [], []
        self._tag = self._heading = None
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self._tag = tag
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag == "tr":
            self.rows.setdefault(self._heading, []).append([])

    def handle_endtag(self, tag):
        self._tag = None

    def handle_data(self, data):
        if self._tag not in ("script", "style"):
            self.text += f"{data} "
        if self._tag in ("h2", "h3"):
            self._heading = data.partition(" ")[2]
        if self._tag == "td":
            self.rows[self._heading][-1].append(data)

    def under(self, heading):
        return [row for row in self.rows[heading] if row]


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    return dossier(out=tmp_path_factory.mktemp("dossier")).file


def checked(surefoot, *options, file=FILE):
    call = surefoot("dossier", file, *options, "--json")
    return call.code, {
        each["name"]: each["verdict"] for each in call.json["checks"] if each["verdict"] != "PASS"
    }


def forge(change):
    """Edit the contents and make the page again, so that the page fits them."""
    values = json.loads(embedded_in(FILE.read_text(), FILE))
    change(values)
    text = json.dumps(values).replace("<", "\\u003c")
    Path("forged.html").write_text(dossier_page(read_contents(text, FILE), text).html)
    return "forged.html"


def test_the_manual_s_commands_write_a_dossier_that_verifies_alone(sign, surefoot, tmp_path):
    page = (Path(__file__).parents[3] / "docs/dossier.md").read_text()
    write, verify = (shlex.split(line, comments=True)[1:] for line in re.findall(r"(?m)^surefoot .*", page))
    assert surefoot(*write).code == 0
    assert checked(surefoot, "--site", "lab.yaml", "--store", "evidence.sqlite") == (0, {})
    for path in Path().iterdir():
        if path.is_file() and path.name != "lab.yaml":
            path.unlink()
    FILE.write_bytes(FILE.read_bytes().replace(b"\n", b"\r\n"))
    call = surefoot(*verify)
    assert call.code == 0 and "Signed by" in call.out and str(tmp_path) not in FILE.read_text()
    assert checked(surefoot) == (3, {"signatures": "INCOMPLETE", "store": "NOT_EXERCISED"})


def test_it_holds_the_limits_the_assumptions_and_the_very_tables(sign, surefoot):
    surefoot("dossier", *SUBJECT)
    page = Read(FILE)
    # The trials' μ is 0.70, over a safety factor of 1.5.
    assert page.under("What is admitted") == [
        ["DRY PAVED: floor", "None", "FIRM", "0°, 0 mm", "0.80", "trial", "0.467", "TETHER"]
    ]
    assert ["Fall trials", "A fall in floor harms nobody, because of its TETHER."] in page.under("Assumed")
    assert ["Evidence", "slip-onset", "1 record (1 measured), from 59 repeats."] in page.under("H3 Slipping")
    assert ["Evidence", "fall", "No record is in force."] in page.under("H2 Toppling onto someone")
    enclosed = {base64.b64decode(link.partition(",")[2]) for link in page.links if "text/csv" in link}
    assert enclosed == {Path(f"{step}.csv").read_bytes() for step in ("tread", "slip-onset", "walk", "dummy")}
    assert "claims no conformity" in page.text and all(link.startswith(("#", "data:")) for link in page.links)


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (lambda values: values["admitted"]["walks"][0].update(speed_mps=1.0), "signatures"),
        (lambda values: values["policy"]["feet"]["traction"].update(safety_factor=1.0), "signatures"),
        (lambda values: values["site"]["zones"][0].update(trained_staff_only=True), "signatures"),
        (
            lambda values: values["robot"].update(
                described_sensors=values["robot"]["sensors"],
                sensors=values["robot"]["sensors"] | {"people": None},
            ),
            "signatures",
        ),
        (lambda values: values["tables"][0].update(content=base64.b64encode(b"mu\n0.9").decode()), "tables"),
        (lambda values: values["body"].update(reach_m=1.0), "body"),
    ],
)
def test_a_forgery_whose_page_fits_its_contents_fails(sign, surefoot, change, check):
    surefoot("dossier", *SUBJECT)
    found = checked(surefoot, "--site", "lab.yaml", file=forge(change))
    assert found == (1, {check: "FAIL", "store": "NOT_EXERCISED"})


def test_an_edited_page_fails_and_other_keys_are_not_trusted(sign, surefoot):
    surefoot("dossier", *SUBJECT)
    shutil.copy(FILE, "edited.html")
    edit("edited.html", ">0.80<", ">1.80<")
    assert checked(surefoot, "--site", "lab.yaml", file="edited.html")[1]["page"] == "FAIL"
    edit("edited.html", '"release":"', '"release":"9')
    assert checked(surefoot, "--site", "lab.yaml", file="edited.html")[0] == 3
    surefoot(
        "site", "init", "lab", "--indoor", "--fall-protection", "TETHER", "--key", "b.key", "--out", "mine"
    )
    call = surefoot("dossier", FILE, "--site", "mine/lab.yaml", "--json")
    assert (call.code, call.json["signers"]) == (1, [])


def test_a_revocation_outdates_it_and_the_next_one_tells_of_it(sign, surefoot):
    surefoot("dossier", *SUBJECT, "--out", "old")
    old = Path("old") / FILE.name
    records = surefoot("evidence", "list", "--json").json["records"]
    surefoot(
        "evidence",
        "revoke",
        next(each["id"] for each in records if each["step"] == "walk"),
        "--reason",
        "Wet",
    )
    assert checked(surefoot, "--site", "lab.yaml", "--store", "evidence.sqlite", file=old) == (
        1,
        {"store": "FAIL"},
    )
    sign()
    assert checked(surefoot, "--site", "lab.yaml", file=old)[1]["signatures"] == "FAIL"
    call = surefoot("dossier", *SUBJECT)
    page = Read(FILE)
    assert (
        call.code == 1 and "1 REVOKED" in call.out and "1 REVOKED" in page.text.partition("Limits of use")[0]
    )
    assert page.under("Records that do not count")[0][-1] == "It was revoked: Wet."
    assert "walk (DRY PAVED)" in page.under("What is refused")[0][1]


def test_a_table_that_moved_is_found_by_its_hash_and_an_edited_one_is_missed(sign, surefoot):
    Path("kept").mkdir()
    shutil.copy("walk.csv", "kept/renamed.csv")
    edit("walk.csv", "0.8", "0.9")
    call = surefoot("dossier", *SUBJECT)
    assert call.code == 3 and "--tables" in call.out and "MISSING" in Read(FILE).text
    assert checked(surefoot, "--site", "lab.yaml")[1]["tables"] == "INCOMPLETE"
    assert surefoot("dossier", *SUBJECT, "--tables", "kept").code == 0
    assert surefoot("dossier", *SUBJECT, "--admitted", ADMITTED, "--tables", ".").code == 0


def test_users_text_stays_text(sign, surefoot):
    hostile = "</script><img src=x>{{ 7*7 }}"
    edit("lab.yaml", "name: floor", f"name: {json.dumps(hostile)}")
    edit("lab.yaml", "map_version: 1", "map_version: 2")
    Path("tread.csv").write_text(f"tread_mm;replace_at_mm;<b>who\r\n4,5;2;{hostile}\r\n", encoding="utf-16")
    surefoot("trials", "judge", "tread", "tread.csv", *SUBJECT)
    sign()
    assert surefoot("dossier", *SUBJECT).code == 0
    page = Read(FILE)
    assert page.under("tread")[-1] == ["2", "4.5", "2", hostile] and hostile in page.under("The space")[0]
    assert "img" not in page.tags and page.tags.count("script") == 1
    assert checked(surefoot, "--site", "lab.yaml")[0] == 0


def test_a_model_in_its_own_file_is_checked_against_the_reviewer_s_robot(surefoot, tmp_path):
    porter = load_robot("porter")
    Path("body.xml").write_text(humanoid_spec(porter.model.humanoid, porter.soles).to_xml())
    described = porter.model_dump(mode="json", include={"name", "base", "soles", "sensors", "controller"})
    Path("robot.yaml").write_text(json.dumps({"version": 1, **described, "model": {"file": "body.xml"}}))
    written = surefoot("dossier", "--robot", "robot.yaml", "--site", "yard", "--json").json
    assert written["verdict"] == "REFUSED" and str(tmp_path) not in Path(written["file"]).read_text()
    assert checked(surefoot, file=written["file"])[1]["body"] == "NOT_EXERCISED"
    assert "body" not in checked(surefoot, "--robot", "robot.yaml", file=written["file"])[1]
    assert checked(surefoot, "--robot", "porter", file=written["file"])[1]["body"] == "FAIL"


def test_what_is_not_a_dossier_is_refused_by_name(surefoot, yard):
    Path("cut.html").write_bytes(yard.read_bytes()[:-5000])
    Path("later.html").write_text(yard.read_text().replace('"version":1}</script>', '"version":2}</script>'))
    for words in (
        ["cut.html"],
        ["later.html"],
        ["absent.html"],
        [yard, "--tables", "."],
        ["--tables", "absent"],
    ):
        call = surefoot("dossier", *words)
        assert call.code == 2 and str(words[0]) in call.err, words


def test_its_speeds_are_those_that_the_guard_allows(yard):
    rows = Read(yard).under("What is admitted")
    for where, case in [
        ("DRY PAVED", {}),
        ("WET PAVED", {"wet": True}),
        ("FROZEN PAVED", {"wet": True, "temperature": -5.0}),
    ]:
        highest = max(float(row[4]) for row in rows if row[:2] == [where, "None"])
        assert highest == approx(limits(StatedCase(**case)).speed_mps + 0.005, abs=0.0051)


def test_its_figures_follow_from_the_formulas(yard):
    figures = {
        row[0]: float(row[1].split()[0].replace(",", "")) for row in Read(yard).under("Risk estimation")
    }
    loaded_kg = 62.0 + figures["Heaviest admitted load"]
    walking_n = 1.0 * (25e3 * loaded_kg * 40 / (loaded_kg + 40)) ** 0.5
    assert figures["Peak force, walking into someone who stands"] == approx(walking_n, abs=1)
    assert figures["Topple reach"] == approx(1.75, abs=0.02)


def test_every_bound_and_audit_rule_in_the_manual_is_in_it(yard):
    measures = {tuple(row[:2]) for rows in Read(yard).rows.values() for row in rows}
    docs = Path(__file__).parents[3] / "docs"
    bounds = (docs / "bounds.md").read_text().partition("Simulated comparisons")[0]
    rules = (docs / "reference/audit-rules.md").read_text().partition("## A bundle")[0]
    for kind, table in (("Bound", bounds), ("Audit rule", rules)):
        named = {(kind, name) for name in re.findall(r"(?m)^\| `(\w+)` \|", table)}
        assert len(named) > 25 and named <= measures


def test_it_prints_on_a4_at_full_size_with_every_cell_of_every_table(yard, tmp_path):
    if not (os.environ.get("CI") or (shutil.which("chromium") and shutil.which("pdftotext"))):
        pytest.skip("Install chromium and poppler-utils.")
    pdf = tmp_path / "dossier.pdf"
    offline = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    printing = [f"--user-data-dir={tmp_path}", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"]
    subprocess.run(["chromium", *offline, *printing, yard], check=True, capture_output=True)
    boxes = subprocess.run(
        ["pdftotext", "-bbox", pdf, "-"], check=True, capture_output=True, text=True
    ).stdout
    sizes = {
        tuple(round(float(each)) for each in size)
        for size in re.findall(r'width="(.*?)" height="(.*?)"', boxes)
    }
    assert sizes == {(595, 842)}
    words = re.findall(r'yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', boxes)
    assert max(float(right) for _, right, _, _ in words) < 595 - 40
    # A browser shrinks the whole page to fit a table that is too wide. The first word is set in 9.5 pt.
    assert float(words[0][2]) - float(words[0][0]) > 9.5
    printed = {word.rstrip(";") for *_, word in words}
    for table in (BUILTIN / "trials" / "yard").glob("*.csv"):
        cells = {cell for row in list(csv.reader(table.read_text().splitlines()))[1:] for cell in row if cell}
        assert cells <= printed, table.name
