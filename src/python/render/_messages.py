"""The library's warnings, and what scenes print, on their way to the user.

They arrive on the library's threads, so they are kept until the caller can give them.
"""

import sys
import warnings

from ._errors import SceneWarning
from ._library import MESSAGE_PRINT, MESSAGE_WARNING


class Messages:
    """Those of one call."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, bytes]] = []

    def keep(self, _user: int, kind: int, lines: bytes) -> None:
        """A render_config's `message`. Errors come as the call's failure instead."""
        if kind in (MESSAGE_WARNING, MESSAGE_PRINT):
            self._kept.append((kind, lines))

    def give(self, stacklevel: int) -> None:
        """`stacklevel` is what the caller would give to warnings.warn."""
        for kind, lines in self._kept:
            text = lines.decode(errors="replace").rstrip("\n")
            if kind == MESSAGE_WARNING:
                warnings.warn(text, SceneWarning, stacklevel + 1)
            else:
                print(text, file=sys.stderr)
