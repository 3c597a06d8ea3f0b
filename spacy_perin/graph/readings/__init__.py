"""How each framework's graphs express phrases, predicates and negation: one module each."""

from ._reading import Frame, Reading, Role
from .amr import Amr
from .dm import Dm
from .drg import Drg
from .eds import Eds
from .pas import Pas
from .psd import Psd
from .ptg import Ptg
from .ucca import Ucca

__all__ = ["READINGS", "Frame", "Reading", "Role", "reading_of"]

READINGS: dict[str, Reading] = {
    "eds": Eds(),
    "amr": Amr(),
    "drg": Drg(),
    "ucca": Ucca(),
    "ptg": Ptg(),
    "dm": Dm(),
    "pas": Pas(),
    "psd": Psd(),
}


def reading_of(framework: str | None) -> Reading:
    return READINGS.get(framework or "") or Reading()
