"""The proxy and the certificates that the environment asks for."""

import os
import ssl
from functools import cache
from urllib.request import getproxies, proxy_bypass

from ..model.errors import ConfigError
from .httpx_import import httpx


def proxy_for(origin: str) -> str | None:
    scheme, _, host = origin.partition("://")
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or proxy_bypass(host):
        return None
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    # Libraries would take the start of such a password for a port, and quote it in their error.
    if set(proxy.partition("://")[2].rpartition("@")[0]) & set("/?#[]"):
        raise ConfigError("the password in the proxy's URL must be percent-encoded")
    return proxy


def tls_context(origin: str) -> ssl.SSLContext:
    """Shared, since loading certificates takes tens of milliseconds."""
    if not origin.startswith("https:"):
        return _trusting_nobody()
    return _trusting(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _trusting(file: str | None, folder: str | None) -> ssl.SSLContext:
    return httpx.create_ssl_context()  # which reads the two variables that key this cache


@cache
def _trusting_nobody() -> ssl.SSLContext:
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
