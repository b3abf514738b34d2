# The public names. `lazy_loader` reads this list, and imports each name on first use.
from .machines.handover import Handover as Handover
from .machines.handover import Slew as Slew
from .navigation.navigator import Navigator as Navigator
from .perception.channel import Asset as Asset
from .perception.channel import Camera as Camera
from .perception.channel import Engine as Engine
from .perception.channel import Picture as Picture
from .perception.hazards import Percept as Percept
from .perception.hazards import Perception as Perception
from .walking.onnx_policy import OnnxPolicy as OnnxPolicy
