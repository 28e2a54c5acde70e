"""Small guards and tests, and running `hook-lsp test` on them."""

GEMINI = "project/.gemini/settings.json"
REFUSES = "echo not that >&2; exit 2"
GUARD = "grep -q forbidden && { echo not that >&2; exit 2; }; exit 0"
BLOCKED = 'command = "touch forbidden"\nexpect = "block"'
PASSES = 'command = "touch fine"\nexpect = "pass"'
DENY = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "no"}


def write_tests(box, *tests, head="", name="project/hook-tests.toml"):
    box.write(name, head + "".join(f"[[test]]\n{each}\n" for each in tests))


def results(box, *flags):
    return box.cli("test", "--trust", "--format", "json", *flags).json["results"]


def rows(box, keys, *flags):
    return [tuple(each[key] for key in keys.split()) for each in results(box, *flags)]
