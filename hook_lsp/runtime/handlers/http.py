"""Runs an `http` handler."""

import os
import re
import ssl
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx

from hook_lsp.base.json_values import TooDeep, encode, parse
from hook_lsp.base.text import VARIABLE
from hook_lsp.config.layers import Layers
from hook_lsp.matching.urls import header_variables, url_is_allowed
from hook_lsp.model.handler import Post
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.handlers.command import environment
from hook_lsp.runtime.handlers.pipes import MAX_OUTPUT
from hook_lsp.runtime.handlers.process import NotStarted, finished

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


async def send(post: Post, payload: Payload, conversation: Conversation, layers: Layers) -> Outcome:
    body = bytearray()
    try:
        url = httpx.URL(post.url)
        if not url_is_allowed(post, layers):
            return Outcome(failure="was not called: the settings do not allow its URL")
        async with (
            _client(url) as client,
            client.stream(
                "POST", url, content=encode(payload.data), headers=_headers(post, conversation, layers)
            ) as reply,
        ):
            if not reply.is_success:
                return Outcome(failure=f"got the HTTP status {reply.status_code}")
            async for chunk in reply.aiter_bytes():
                body += chunk
                if len(body) > MAX_OUTPUT:
                    break
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        return Outcome(failure=f"could not be reached: {str(error) or type(error).__name__}")
    outcome = finished(0, body, bytearray())
    if not outcome.failure and (text := outcome.stdout.strip()) and not _is_object(text):
        return Outcome(stdout=outcome.stdout, failure="answered with a body that is not a JSON object")
    return outcome


def _is_object(text: str) -> bool:
    try:
        return isinstance(parse(text), dict)
    except TooDeep:  # our own limit, which the exit rule reports
        return text.startswith("{")
    except ValueError:
        return False


def _client(url: httpx.URL) -> httpx.AsyncClient:
    """Builds a client that follows no redirect, which could carry the headers to a host that no
    list allows.
    """
    verify = url.scheme == "https" and _tls()
    return httpx.AsyncClient(timeout=None, verify=verify, proxy=_proxy(url), trust_env=False)


def _proxy(url: httpx.URL) -> str | None:
    """Picks the proxy.

    httpx would read the environment itself, but fails on common values of NO_PROXY and ALL_PROXY.
    """
    if url.host in _LOOPBACK or proxy_bypass(url.netloc.decode()):
        return None
    proxies = getproxies()
    general = proxies.get("all", "")
    proxy = proxies.get(url.scheme) or ("" if general.startswith("socks") else general)
    if proxy.startswith("socks"):
        raise NotStarted(f"{url.scheme.upper()}_PROXY names a SOCKS proxy, which hook-lsp cannot use")
    return (proxy if "://" in proxy else f"http://{proxy}") if proxy else None


@cache
def _tls() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        if error.filename and error.filename == os.environ.get("SSLKEYLOGFILE"):
            raise NotStarted(f"the file in SSLKEYLOGFILE cannot be written: {error.strerror}") from None
        raise NotStarted(f"the certificates in SSL_CERT_FILE cannot be read: {error.strerror}") from None


def _headers(post: Post, conversation: Conversation, layers: Layers) -> httpx.Headers:
    env, allowed = environment(conversation, layers), header_variables(post, layers)

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return env.get(name, "") if name in allowed else ""

    headers = httpx.Headers({"Content-Type": "application/json"}, encoding="utf-8")
    for name, template in post.headers.items():
        if name.lower() not in ("content-length", "transfer-encoding"):
            headers[name] = re.sub(r"[\r\n\0]", "", VARIABLE.sub(value, template)).strip()
    return headers
