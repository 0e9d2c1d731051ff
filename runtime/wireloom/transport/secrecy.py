"""Keeps credentials out of errors and logs, and keeps text from becoming headers."""

from __future__ import annotations

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_plus

from ..model.errors import ConfigError
from .base import RawRequest

# What to substitute for a match of `pattern_of`.
REDACTED = r"\g<label>[redacted]"

_SECRET_NAME = "(?i)auth|key|token|secret|cookie|passw|credential|signature|^(sig|code)$"
_NAME_CHARACTERS = "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_!#$%&'*+.^`|~"
_SECRET_HEADERS = ("set-cookie", "authorization")
_SET_BY_THE_CLIENT = ("content-length", "transfer-encoding")
# A shorter secret may well be a piece of an ordinary word, or a placeholder such as "none".
_DISTINCTIVE = 8
_RECOGNISABLE_START = 16
# Text that marks the next word as a credential: "Bearer ", "key: " or the "//user:" of a URL.
_LABEL = r"""(?i:(?:bearer|key|token|password|secret|provided)["':= ]{1,4}|//[^\s/:@]{0,99}:)"""


def check_headers(headers: Mapping[str, str]) -> None:
    """The error shows neither a bad name nor a value, since either may hold a key."""
    for name, value in headers.items():
        _check_header_name(name)
        is_ascii = isinstance(value, str) and value.isascii()
        if not (is_ascii and value.strip() == value and value.replace("\t", " ").isprintable()):
            raise ConfigError(f"the header {name} must be one line of printable ASCII text")


@lru_cache(maxsize=256)
def _check_header_name(name: object) -> None:
    if not isinstance(name, str) or not name or name.strip(_NAME_CHARACTERS):
        raise ConfigError("a header's name may hold only letters, digits and hyphens")
    if name.lower() in _SET_BY_THE_CLIENT:
        raise ConfigError(f"the header {name} cannot be set")


def clean_key(key: object) -> str:
    """`key` without the white space and byte order mark that it may have had in a file."""
    if not isinstance(key, str):
        raise ConfigError(f"the API key must be a string, not {type(key).__name__}")
    key = key.strip("\ufeff \t\r\n")
    if not (key and key.isascii() and key.isprintable()):
        raise ConfigError("the API key must be one line of printable ASCII text")
    return key


def secrets_of(request: RawRequest) -> Iterator[str]:
    """Those in its headers and query, and the passwords of the environment's proxies."""
    yield from request.secrets
    yield from query_secrets(request.url)
    for name, value in request.headers.items():
        if re.search(_SECRET_NAME, name) and isinstance(value, str):
            yield value.partition(" ")[2] or value  # without a scheme such as "Bearer"
            if "cookie" in name.lower():
                yield from re.findall(r"=([^;]+)", value)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        login = os.environ.get(name, "").split("://", 1)[-1].rpartition("@")[0]
        if password := login.partition(":")[2] or login:
            yield from (
                password,
                unquote(password),
                b64encode(os.fsencode(unquote(login))).decode(),
            )


def query_secrets(url: str) -> Iterator[str]:
    """The values that are named like credentials, but for counts such as a limit on tokens."""
    for pair in url.partition("?")[2].split("&"):
        name, _, value = pair.partition("=")
        if value and re.search(_SECRET_NAME, name) and not re.fullmatch("[0-9]{1,7}", value):
            yield from (value, unquote(value), unquote_plus(value))


def pattern_of(secrets: Iterable[str], within: str | None = None) -> re.Pattern[str] | None:
    """What finds `secrets` in the forms that an echo takes, or `None` if there are none.

    Compiling is slow, so given the text `within`, it leaves out what cannot occur there.
    """
    patterns, words = [], []
    for secret in sorted(set(filter(None, secrets)), key=len, reverse=True):
        forms = [secret, quote(secret, safe="", errors="replace"), quote(secret, errors="replace")]
        once = _in_json(secret)
        forms += [*once, *(twice for form in once for twice in _in_json(form))]
        if within is not None and not any(form[:_RECOGNISABLE_START] in within for form in forms):
            continue
        literal = "|".join(map(re.escape, dict.fromkeys(forms)))
        if len(secret) >= _DISTINCTIVE:
            patterns.append(literal)
        elif secret.isalpha() or len(secret) < 4:
            words.append(literal)
        else:
            patterns.append(rf"(?<![^\W_])(?:{literal})(?![^\W_])")
        if len(secret) > _RECOGNISABLE_START:  # an echo may have been cut short
            patterns.append(re.escape(secret[:_RECOGNISABLE_START]) + r"[\w.~+/=%-]*")
    # A secret that is an ordinary word is blanked only where the text calls it a credential.
    labelled = rf"(?P<label>{_LABEL})(?:{'|'.join(words) or '(?!)'})(?![\w-])"
    return re.compile("|".join([*patterns, labelled])) if patterns or words else None


def redact_text(text: str, secrets: Iterable[str]) -> str:
    pattern = pattern_of(secrets, within=text)
    return pattern.sub(REDACTED, text) if pattern else text


def redact(error: BaseException, secrets: list[str]) -> None:
    """Blank `secrets` in `error`, and cut it loose from its causes if any of them shows one."""

    def blank(value: object) -> object:
        if isinstance(value, dict):  # a response's headers
            return {k: "[redacted]" if k in _SECRET_HEADERS else blank(v) for k, v in value.items()}
        return redact_text(value, secrets) if isinstance(value, str) else value

    error.args = tuple(map(blank, error.args))
    vars(error).update({name: blank(value) for name, value in vars(error).items()})
    shown = " ".join(f"{cause} {cause!r}" for cause in _causes(error))
    if blank(shown) != shown:
        error.__cause__ = error.__context__ = None


def without_cookies(headers: Mapping[str, str]) -> dict[str, str]:
    """A response's headers, with those that hold credentials blanked."""
    shown = dict(headers)
    for name in _SECRET_HEADERS:
        if name in shown:
            shown[name] = "[redacted]"
    return shown


def _in_json(text: str) -> tuple[str, str]:
    escaped = json.dumps(text)[1:-1]
    return escaped, escaped.replace("/", r"\/")


def _causes(error: BaseException) -> list[BaseException]:
    chain = [error]
    for link in chain:
        linked = (link.__cause__, link.__context__, *getattr(link, "exceptions", ()))
        chain += [e for e in linked if isinstance(e, BaseException) and e not in chain]
    return chain[1:]
