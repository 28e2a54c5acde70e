"""Mistakes in `hook-tests.toml`."""

from hook_lsp.checks.codes.model import Code, Files


def _test(*lines: str) -> Files:
    return {"hook-tests.toml": "\n".join(("[[test]]", *lines, ""))}


_PUSH = 'command = "git push --force"'

CODES = (
    Code(
        "test-mistake",
        "A test file has a key or a value that its format does not have.",
        "That includes a test with two subjects, a key that its subject has no place for, and a `version` "
        "that this release does not read. `hook-lsp test` does not run such a test.",
        _test(_PUSH, 'expect = "deny"'),
        _test(_PUSH, 'expect = "block"'),
    ),
    Code(
        "test-checks-nothing",
        "A test has nothing to try, or nothing to check.",
        "Its subject or its expectation is missing or empty, so it would pass whatever the hooks do. "
        "Or it expects what its event cannot give on any of the file's hosts, such as a block of SessionEnd.",
        _test(_PUSH),
        _test(_PUSH, 'expect = "block"'),
    ),
    Code(
        "test-unknown-name",
        "A test names an event, a tool or an input that none of its hosts has.",
        "The hooks would be sent something that no agent sends. A likely misspelling is an error. Any other "
        "tool or input is a warning, as a newer host may have it. `tools` in `.hook-lsp.toml` adds tools.",
        _test('tool = "WebFetch"', 'input = { URL = "https://example.com/" }', 'expect = "block"'),
        _test('tool = "WebFetch"', 'input = { url = "https://example.com/" }', 'expect = "block"'),
    ),
)
