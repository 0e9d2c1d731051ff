"""Imports httpx without the code of its `httpx` command.

That code loads click, rich and pygments if they are installed, which takes longer than all the rest
of httpx. httpx does without it whenever it cannot be imported, and the command itself still works.
"""

import sys
from typing import Any

__all__ = ["httpx"]

_COMMAND = "httpx._main"
_modules: dict[str, Any] = sys.modules

_is_hidden = _modules.setdefault(_COMMAND, None) is None
try:
    import httpx
finally:
    if _is_hidden:
        del _modules[_COMMAND]
