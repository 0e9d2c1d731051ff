"""Keeps the results of slow steps between runs, under a digest of everything they depend on.

Entries are JSON with a checksum, so a damaged one is a miss. The folder is used only if nobody
else can write to it.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from typing import Any, TypeVar

import platformdirs

import wireloom

from . import STARTED

T = TypeVar("T")

FOLDER_VARIABLE = "WIRELOOM_CACHE_DIR"
MAX_ENTRIES = 4000

_GENERATOR = Path(__file__).parent
_LIBRARIES = ("black", "jinja2", "msgspec", "pyyaml", "ruamel.yaml")


class Cache:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder if folder and _is_private(folder) else None
        self._is_pruned = False

    @classmethod
    def of_user(cls) -> "Cache":
        """The user's own cache. An empty `WIRELOOM_CACHE_DIR` turns it off."""
        folder = os.environ.get(FOLDER_VARIABLE, platformdirs.user_cache_dir("wireloom"))
        return cls(Path(folder) if folder else None)

    def remember(self, key: object, compute: Callable[[], T], code: str | None = None) -> T:
        """What `compute` gives, which must be JSON. `key` holds all that it depends on, but code.

        `code` is the one file of the generator that it runs, if it needs no other.
        """
        if (value := self.get(key, code)) is None:
            self.put(key, value := compute(), code)
        result: T = value
        return result

    def get(self, key: object, code: str | None = None) -> Any:
        if self._folder:
            name = digest([_code_version(code), key])
            with suppress(OSError, ValueError):
                checksum, _, text = (self._folder / name).read_text("ascii").partition("\n")
                if checksum == digest([name, text]):
                    return json.loads(text)
        return None

    def put(self, key: object, value: object, code: str | None = None) -> None:
        if not self._folder:
            return
        name, text = digest([_code_version(code), key]), json.dumps(value)
        with suppress(OSError):
            # Code that was edited during this run may not be the code that ran.
            if any(os.stat(path).st_mtime > STARTED for path in _sources(code)):
                return
            self._prune(self._folder)
            descriptor, staged = mkstemp(dir=self._folder)
            with open(descriptor, "w", encoding="ascii", newline="") as file:
                file.write(f"{digest([name, text])}\n{text}")
            os.replace(staged, self._folder / name)

    def _prune(self, folder: Path) -> None:
        if not self._is_pruned:
            self._is_pruned = True
            entries = list(folder.glob("[0-9a-f]" * 64))
            if len(entries) > MAX_ENTRIES:
                for path in sorted(entries, key=os.path.getmtime)[: -MAX_ENTRIES // 2]:
                    path.unlink(missing_ok=True)


NO_CACHE = Cache()


def digest(value: object) -> str:
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return hashlib.sha256(data).hexdigest()


@cache
def _code_version(code: str | None) -> str:
    """It covers Python's version too, and those of the libraries that shape the output."""
    paths = map(Path, _sources(code))
    return digest([_versions(), [(path.name, digest(path.read_bytes())) for path in paths]])


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _LIBRARIES)]


@cache
def _sources(code: str | None) -> list[str]:
    """This file of the generator, or else the whole generator and runtime."""
    if code:
        return [os.path.join(_GENERATOR, code)]
    folders = (_GENERATOR, Path(wireloom.__file__).parent)
    return [
        os.path.join(parent, name)
        for folder in folders
        for parent, _, names in sorted(os.walk(folder))
        for name in sorted(names)
        if name.endswith((".py", ".j2"))
    ]


def _is_private(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return False
    # Windows has no such bits; there, a user's cache folder is private by default.
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
