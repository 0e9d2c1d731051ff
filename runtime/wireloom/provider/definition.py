"""A provider: what a generated module says of one service."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

import msgspec

from ..encoding.encoder import RequestEncoder
from ..encoding.profiles import Profile
from ..model.limits import DEFAULT_LIMITS, Limits
from ..model.request import CallMode
from ..wire.framing.base import ByteFramer
from ..wire.framing.envelope import Envelope, EnvelopeFramer
from ..wire.shapes import Shape
from .error_rules import ErrorRules
from .spec_adapter import SpecAdapter

_BOTH_MODES = frozenset(CallMode)


class Option(msgspec.Struct, frozen=True, kw_only=True):
    """A keyword of `connect` that a spec adds. A `flag` is a bool; any other is a string."""

    flag: bool = False
    default: str | bool | None = None
    env: tuple[str, ...] = ()
    # An ending, with or without a slash after it, that is removed from the value.
    strip_suffix: str | None = None
    # Flags that are on whenever this option is set.
    implies: tuple[str, ...] = ()


class Provider(msgspec.Struct, frozen=True, kw_only=True):
    """The fields from `base_url` to `transport_settings` are the spec's `http` section.

    `{name}` in an address, a query value or a header stands for `model` or an option.
    """

    name: str
    # The generated module whose `PROVIDER` this is, by which it is pickled.
    module: str | None = None
    # The name that opaque data is tagged with, where two specs reach one service.
    service: str | None = None
    options: Mapping[str, Option] = {}

    base_url: str | None = None
    # Other addresses, by "option=value".
    base_url_when: Mapping[str, str] = {}
    base_url_env: tuple[str, ...] = ()
    # The family of models whose maker runs the default address.
    maker_of: str | None = None
    # The id in genai-prices of whoever bills at the default address.
    price_list: str | None = None
    # The provider's name in OpenTelemetry's conventions, where it is not `name`.
    telemetry_name: str | None = None
    # For an address with no scheme: http is assumed, and this port unless one is given.
    default_port: int | None = None
    path: str = ""
    stream_path: str | None = None
    # A prefix that a model's name may carry, and that `path` already has.
    model_prefix: str | None = None
    # The slashes in a model's name are those of the path, and are not escaped.
    model_is_path: bool = False
    query: Mapping[str, str] = {}
    stream_query: Mapping[str, str] = {}
    headers: Mapping[str, str] = {}
    key_env: tuple[str, ...] = ()
    key_header: str = "authorization"
    key_prefix: str = "Bearer "
    # The query parameter that carries the key, in place of `key_header`.
    key_query: str | None = None
    key_optional: bool = False
    # Variables that hold a bearer token, used when there is no key.
    token_env: tuple[str, ...] = ()
    # A way to authorise requests when there is no key, and its settings.
    signing: str | None = None
    client_id_env: tuple[str, ...] = ()
    client_secret_env: tuple[str, ...] = ()
    signing_settings: Mapping[str, str] = {}
    transport: str = "http"
    transport_settings: Mapping[str, str] = {}

    # Without a framer, the stream's frames are objects.
    framer: Callable[[Limits], ByteFramer] | None = None
    envelope: Envelope | None = None
    adapter: type[SpecAdapter[Any]]
    # The shape of a non-streamed answer. Without one, the provider only streams.
    body: Shape[Any] | None = None
    encoder: type[RequestEncoder] = RequestEncoder
    errors: ErrorRules = ErrorRules()
    # The modules, beside `module`, that the spec's `serve` and `operations` sections compiled to.
    serving: str | None = None
    operations: str | None = None

    def __repr__(self) -> str:
        return f"<Provider {self.name}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        # Shapes hold decoders, which cannot be pickled.
        original = getattr(sys.modules.get(self.module or ""), "PROVIDER", None)
        if not isinstance(original, Provider):
            return super().__reduce__()
        fields = msgspec.structs.asdict(self).items()
        changes = {name: value for name, value in fields if value is not getattr(original, name)}
        return _from_module, (self.module, changes)

    def imported(self, sibling: str | None, name: str) -> Any:
        """What `serving` or `operations` defines. A program that only chats imports neither."""
        if sibling is None or self.module is None:
            return None
        module = f"{self.module.rpartition('.')[0]}.{sibling}"
        # An import is slow even when the module is loaded.
        return getattr(sys.modules.get(module), name, None) or getattr(import_module(module), name)

    def modes(self) -> frozenset[CallMode]:
        return _BOTH_MODES if self.body else frozenset({CallMode.STREAM})

    def resolve_options(
        self, given: Mapping[str, object], environ: Mapping[str, str]
    ) -> dict[str, str]:
        """The options that have a value. A flag is present only if it is on."""
        for name in given:
            if name not in self.options:
                known = ", ".join(self.options) or "none"
                raise TypeError(f"{self.name} has no option {name!r}; its options are: {known}")
        resolved = {}
        for name, option in self.options.items():
            if not (given or environ or option.default):
                continue
            value = given.get(name)
            if value is None:
                value = option.default
                if option.env and environ:
                    value = next(filter(None, map(environ.get, option.env)), value)
            elif not isinstance(value, expected := bool if option.flag else str):
                raise TypeError(f"the option {name} is a {expected.__name__}")
            if value and option.strip_suffix:
                value = str(value).strip().rstrip("/").removesuffix(option.strip_suffix)
            if value:
                resolved[name] = str(value)
                resolved |= dict.fromkeys(option.implies, str(True))
        return resolved

    def new_adapter(
        self, options: Mapping[str, str] | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> SpecAdapter[Any]:
        """An adapter for one stream. `options` come from `resolve_options`."""
        if options is None:
            options = self.resolve_options({}, {})
        return self.adapter(self.service or self.name, self.errors, options, limits)

    def new_framer(self, limits: Limits = DEFAULT_LIMITS) -> ByteFramer | None:
        if self.framer and self.envelope:
            return EnvelopeFramer(self.framer(limits), self.envelope, limits)
        return self.framer(limits) if self.framer else None

    def new_encoder(
        self,
        options: Mapping[str, str] | None = None,
        profile: Profile | None = None,
        drops: bool = False,
    ) -> RequestEncoder:
        if options is None:
            options = self.resolve_options({}, {})
        return self.encoder(self.name, self.service or self.name, options, profile, drops)


def _from_module(module: str, changes: Mapping[str, Any]) -> Provider:
    provider: Provider = import_module(module).PROVIDER
    return msgspec.structs.replace(provider, **changes) if changes else provider
