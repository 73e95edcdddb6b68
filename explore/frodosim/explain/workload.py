"""The work by which a design is judged, where none is given."""

from frodosim.design import Design


def own_sets(design: Design) -> list[str]:
    """All that it supports, less an eFrodoKEM set whose salted twin does the same work."""
    supported: list[str] = design["supports.parameter_sets"]
    return [name for name in supported if name[0] != "e" or name[1:] not in supported]
