# The public names. `lazy_loader` reads this list, and imports each name on first use.
from .commands import check as check
from .commands import demo as demo
from .commands import limits as limits
from .commands import simulate as simulate
from .commands import survey as survey
from .commands import weigh as weigh
from .commands._record import record as record
from .core.control import ControllerSetup as ControllerSetup
from .core.control import JointCommand as JointCommand
from .core.control import Sensed as Sensed
from .core.errors import InputError as InputError
from .core.errors import SurefootError as SurefootError
from .core.frame import BeaconSample as BeaconSample
from .core.frame import DepthSample as DepthSample
from .core.frame import Frame as Frame
from .core.frame import Grasp as Grasp
from .core.frame import Hints as Hints
from .core.frame import ImuSample as ImuSample
from .core.frame import Intent as Intent
from .core.frame import JointSample as JointSample
from .core.frame import LidarSample as LidarSample
from .core.frame import Manifest as Manifest
from .core.frame import OdometrySample as OdometrySample
from .core.frame import PeopleSample as PeopleSample
from .core.frame import SurfaceSample as SurfaceSample
from .core.frame import TouchSample as TouchSample
from .core.frame import WindingSample as WindingSample
from .core.frame import WrenchSample as WrenchSample
from .core.limits import Limits as Limits
from .core.stated_case import StatedCase as StatedCase
from .core.velocity_filter import VelocityFilter as VelocityFilter
from .guard.guard import Guard as Guard
from .logs.run.reader import RunLog as RunLog

__version__: str
