"""Finds providers by name, and loads each on first use."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from types import ModuleType

from ..model.errors import ConfigError
from .definition import Provider

ProviderLike = str | Provider | ModuleType

ENTRY_POINT_GROUP = "wireloom.providers"
_SHIPPED = "wireloom_providers"


def get_provider(provider: ProviderLike) -> Provider:
    """A provider by its name, its generated module, or as itself."""
    found = _load(provider) if isinstance(provider, str) else provider
    found = getattr(found, "PROVIDER", found)
    if not isinstance(found, Provider):
        raise ConfigError(f"{provider!r} is not a provider or a generated module")
    return found


def provider_names() -> list[str]:
    """The shipped providers, and those that installed packages register."""
    from importlib.metadata import entry_points
    from pkgutil import iter_modules

    modules = iter_modules(import_module(_SHIPPED).__path__)
    shipped = {module.name for module in modules if not module.name.startswith("_")}
    return sorted(shipped | entry_points(group=ENTRY_POINT_GROUP).names)


@cache  # an import is slow even when the module is loaded
def _shipped(name: str) -> ModuleType:
    if not (name.isidentifier() and name.islower()) or name.startswith("_"):
        raise ModuleNotFoundError(name=f"{_SHIPPED}.{name}")
    return import_module(f"{_SHIPPED}.{name}")


def _load(name: str) -> object:
    try:
        return _shipped(name)
    except ModuleNotFoundError as error:
        if error.name != f"{_SHIPPED}.{name}":
            raise
    # Both are slow to import, and a shipped provider needs neither.
    from difflib import get_close_matches
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        return entry.load()
    names = provider_names()
    close = get_close_matches(name.lower(), names, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"the providers are {', '.join(names)}"
    if not name.isidentifier():  # such as a model's name alone
        hint = f'a model is named as "provider/model"; {hint}'
    raise ConfigError(f"unknown provider {name!r}; {hint}")
