"""Whether JavaScript's `new URL` takes a text, by the WHATWG standard."""

import re

from hook_lsp.base.lazy import Regex

_PLAINLY_VALID = Regex(
    r"https?://(?!.*xn--)(?:127\.0\.0\.1|(?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*)(?::[0-5]?[0-9]{1,4})?(?:/.*)?"
)


def url_problem(text: str) -> str | None:
    if _PLAINLY_VALID.fullmatch(text):
        return None
    from pydantic_core import Url, ValidationError  # slow to import, and it has a WHATWG parser

    try:
        Url(text.strip().encode(errors="replace").decode())
    except ValidationError as error:
        problem = str(error.errors()[0].get("ctx", {}).get("error"))
    else:
        return None
    if re.search(r"\$[{\w]", text):
        return "variables are not filled in here"
    if "port" in problem:
        return "its port is not a number up to 65535"
    return (
        "it does not start with http:// or https://"
        if ":" not in text or "relative" in problem
        else "it has no valid host"
    )
