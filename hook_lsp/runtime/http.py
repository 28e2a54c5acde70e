"""Runs an `http` handler."""

import re
import ssl
from functools import cache

import httpx

from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.matching.rules import wildcard
from hook_lsp.runtime.command import environment
from hook_lsp.runtime.payload import encode
from hook_lsp.runtime.process import MAX_OUTPUT, finished
from hook_lsp.text import VARIABLE
from hook_lsp.verdicts.model import Outcome
from hook_lsp.wire import Json

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


async def post(hook: Hook, payload: Json, layers: Layers) -> Outcome:
    body = bytearray()
    try:
        url = httpx.URL(hook.options["url"].strip())
        allowed = layers.merged_list("allowedHttpHookUrls")
        if allowed is not None and not any(_fits(pattern, url) for pattern in allowed):
            return Outcome(failure="was not called: allowedHttpHookUrls does not list its URL")
        # A redirect could carry the headers to a host that no list allows, so none is followed.
        client = httpx.AsyncClient(timeout=None, verify=_tls(), trust_env=url.host not in _LOOPBACK)
        async with (
            client,
            client.stream("POST", url, content=encode(payload), headers=_headers(hook, layers)) as reply,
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
    if outcome.stdout.strip()[:1] not in ("", "{"):
        return Outcome(stdout=outcome.stdout, failure="answered with a body that is not a JSON object")
    return outcome


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _fits(pattern: str, url: httpx.URL) -> bool:
    """Host and path are compared apart, so that a star in the one cannot be filled from the other."""
    parts = re.fullmatch(r"((?:[^/]*//)?[^/]*)(.*)", pattern, re.DOTALL)
    assert parts
    origin, path = (
        re.sub(r"\.(?=:|$)", "", parts[1].lower()),
        parts[2] or ("*" if parts[1].endswith("*") else "/"),
    )
    host = f"[{url.host}]" if ":" in url.host else url.host.rstrip(".")
    origins = [f"{url.scheme}://{host}:{url.port or (443 if url.scheme == 'https' else 80)}"]
    origins += [] if url.port else [f"{url.scheme}://{host}"]
    return any(wildcard(origin, each) for each in origins) and wildcard(path, url.raw_path.decode())


def _headers(hook: Hook, layers: Layers) -> httpx.Headers:
    env, outer = environment(layers), layers.merged_list("httpHookAllowedEnvVars")
    allowed = {name for name in hook.options.get("allowedEnvVars", ()) if outer is None or name in outer}

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return env.get(name, "") if name in allowed else ""

    headers = httpx.Headers({"Content-Type": "application/json"}, encoding="utf-8")
    for name, template in hook.options.get("headers", {}).items():
        if name.lower() not in ("content-length", "transfer-encoding"):
            headers[name] = re.sub(r"[\r\n\0]", "", VARIABLE.sub(value, template)).strip()
    return headers
