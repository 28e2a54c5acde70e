"""Hooks that decide a tool call, and what came of one."""

from tests.support import hooks, says


def decides(decision, **fields):
    return hooks("PreToolUse", says("PreToolUse", permissionDecision=decision, **fields))


def answers(**decision):
    return hooks("PermissionRequest", says("PermissionRequest", decision=decision))


async def outcome(talk, *call, **params):
    """`+` allowed, `-` refused or `?` a prompt, which is answered with "Allow once"; then who decided."""
    talk.editor.answers = ["Allow once"]
    result = await talk.authorize(*call, **params)
    asked = not talk.editor.answers
    assert result["allowed"] or not asked
    return ("?" if asked else "+" if result["allowed"] else "-") + result["decidedBy"]


async def differences(talk, expected, tool="Bash"):
    """The calls whose outcome does not start with the expected sign."""
    box, found = talk.editor.box, {}
    for text, sign in expected.items():
        seen = await outcome(talk, tool, {"command" if tool == "Bash" else "file_path": box.expand(text)})
        found |= {} if seen[0] == sign else {text: seen}
    return found
