"""The allow-lists of `http` handlers."""

import re

from hook_lsp.config.layers import Layers
from hook_lsp.matching.rules import wildcard
from hook_lsp.model.files import Setting
from hook_lsp.model.handler import Post


def header_variables(post: Post, layers: Layers) -> set[str]:
    """The variables that the hook's headers may use."""
    outer = layers.merged_list(Setting.HEADER_VARIABLES)
    return {name for name in post.variables if outer is None or name in outer}


def url_is_allowed(post: Post, layers: Layers) -> bool:
    patterns = layers.merged_list(Setting.ALLOWED_URLS)
    return patterns is None or any(_fits(pattern, post.url) for pattern in patterns)


def _fits(pattern: str, address: str) -> bool:
    """Matches a URL's host and path separately, so that a star in the one cannot match text in the other."""
    import httpx  # slow to import, but the address must be read as the request will read it

    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, ValueError):
        return False
    parts = re.fullmatch(r"((?:[^/]*//)?[^/]*)(.*)", pattern, re.DOTALL)
    assert parts
    origin = re.sub(r"\.(?=:|$)", "", parts[1].lower())
    path = parts[2] or ("*" if parts[1].endswith("*") else "/")
    host = f"[{url.host}]" if ":" in url.host else url.host.rstrip(".")
    origins = [f"{url.scheme}://{host}:{url.port or (443 if url.scheme == 'https' else 80)}"]
    origins += [] if url.port else [f"{url.scheme}://{host}"]
    return any(wildcard(origin, each) for each in origins) and wildcard(path, url.raw_path.decode())
