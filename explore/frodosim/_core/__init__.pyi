"""The types of the extension module, part by part."""

from frodosim._core.model import *  # noqa: F403
from frodosim._core.platform import *  # noqa: F403
from frodosim._core.system import *  # noqa: F403
