"""Parts of outdoor-carry. Each resumes where it was stopped; RUNS=N in the environment shortens it."""

import os
from pathlib import Path

from surefoot.commands import campaign
from surefoot.report.summaries.campaign_summary import show_campaign

OUT = Path(os.environ.get("OUT", "surefoot-out"))
FRESH_SEED = 20_000
"""Those below it were used for tuning, for choosing the yard's trials, and for the search."""


def outdoor_carry(runs, **options):
    found = campaign(
        "outdoor-carry",
        runs=min(runs, int(os.environ.get("RUNS", runs))),
        workers=int(os.environ.get("WORKERS", 0)) or None,
        out=OUT,
        progress=lambda done, note: print(f"  {note}", flush=True),
        **options,
    )
    show_campaign(found, found.ran, found.table, found.report)
    if found.ran:
        print(
            f"a run: {found.simulated_s / found.ran:.1f} s simulated, {found.cpu_s / found.ran:.2f} CPU-s",
            flush=True,
        )
    return found
