"""Runs an `http` handler."""

import re
import ssl
from functools import cache

import httpx

from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.matching.urls import header_variables, url_is_allowed
from hook_lsp.runtime.command import environment
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.payload import encode
from hook_lsp.runtime.pipes import MAX_OUTPUT
from hook_lsp.runtime.process import finished
from hook_lsp.text import VARIABLE
from hook_lsp.verdicts.model import Outcome
from hook_lsp.wire import Json

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


async def post(hook: Hook, payload: Json, conversation: Conversation, layers: Layers) -> Outcome:
    body = bytearray()
    try:
        url = httpx.URL(hook.options["url"].strip())
        if not url_is_allowed(hook, layers):
            return Outcome(failure="was not called: allowedHttpHookUrls does not list its URL")
        # A redirect could carry the headers to a host that no list allows, so none is followed.
        client = httpx.AsyncClient(timeout=None, verify=_tls(), trust_env=url.host not in _LOOPBACK)
        async with (
            client,
            client.stream(
                "POST", url, content=encode(payload), headers=_headers(hook, conversation, layers)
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
    if outcome.stdout.strip()[:1] not in ("", "{"):
        return Outcome(stdout=outcome.stdout, failure="answered with a body that is not a JSON object")
    return outcome


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _headers(hook: Hook, conversation: Conversation, layers: Layers) -> httpx.Headers:
    env, allowed = environment(conversation, layers), header_variables(hook, layers)

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return env.get(name, "") if name in allowed else ""

    headers = httpx.Headers({"Content-Type": "application/json"}, encoding="utf-8")
    for name, template in hook.options.get("headers", {}).items():
        if name.lower() not in ("content-length", "transfer-encoding"):
            headers[name] = re.sub(r"[\r\n\0]", "", VARIABLE.sub(value, template)).strip()
    return headers
