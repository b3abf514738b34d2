# `lazy_loader` reads this list, and imports each module on first use.
from . import admit_summary as admit_summary
from . import audit_summary as audit_summary
from . import bring_up_summary as bring_up_summary
from . import campaign_summary as campaign_summary
from . import check_summary as check_summary
from . import gait_summary as gait_summary
from . import ledger_summary as ledger_summary
from . import limits_summary as limits_summary
from . import live_summary as live_summary
from . import pace_summary as pace_summary
from . import run_summary as run_summary
from . import shift_summary as shift_summary
from . import silicon_summary as silicon_summary
from . import site_summary as site_summary
from . import survey_summary as survey_summary
from . import terminal as terminal
from . import weigh_summary as weigh_summary
