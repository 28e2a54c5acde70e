"""What must hold for any input at all. Each function takes bytes, so a coverage-guided fuzzer can call it."""

import json
import re
from functools import cache
from pathlib import Path

from hook_lsp.hosts import HOSTS
from hook_lsp.matching.conditions import condition_holds
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.payload import Payload
from hook_lsp.rpc.framing import Frames, Refusal, frame
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.grants import Grants
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import MAX_DEPTH


def _text(data):
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeError:
        return data.decode(errors="replace")


def _refuse(constant):
    raise ValueError(constant)


def strict_json(text):
    return json.loads(text, parse_constant=_refuse)


def json_text(data):
    """Any text gives a tree inside the text, and a parse error exactly where it is not JSON."""
    text = _text(data)
    tree = parse_json(text)
    spans = [node.span for node in tree.root.walk()] if tree.root else []
    spans += [each.span for parse_error in tree.parse_errors for each in (parse_error, *parse_error.edits)]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    for parse_error in tree.parse_errors[:3]:
        parse_json(edits.apply(text, parse_error.edits))
    if text.count("[") + text.count("{") >= MAX_DEPTH or re.search("[0-9]{300}", text):
        return
    try:
        expected = strict_json(text.removeprefix("\ufeff"))
    except ValueError:
        assert tree.parse_errors or tree.root is None
        return
    assert not tree.parse_errors
    assert tree.root.data() == expected
    _edits_keep_the_rest(text, tree.root, expected)


def _edits_keep_the_rest(text, root, before):
    kept = before if isinstance(before, dict) else {}
    for key in [*list(kept)[:2], "new"]:
        for value in (["a\n", {"b": None}], [1], [], "c"):
            after = parse_json(edits.assign(text, (key,), value))
            assert not after.parse_errors
            assert json.dumps(after.root.data()) == json.dumps(kept | {key: value})
    for node in list(root.walk())[1:6]:
        assert not parse_json(edits.apply(text, [edits.remove(node)])).parse_errors


def rule_and_call(data):
    """The first line is a rule, and the rest is what a tool is given."""
    text, _, subject = _text(data).partition("\n")
    rule, host, project = read_rule(text), HOSTS["claude"], Path.cwd()
    assert read_rule(str(rule)).tool == rule.tool
    for tool, field in (("Bash", "command"), ("Edit", "file_path"), ("WebFetch", "url")):
        payload = Payload(host.events["PreToolUse"], {"tool_name": tool, "tool_input": {field: subject}})
        condition_holds(host, text, payload, project, project)
        assert condition_holds(host, f"{tool}(*)", payload, project, project)
        call = CheckedCall(host, tool, {field: subject}, project)
        denying, allowing = _policy(call, "deny", text), _policy(call, "allow", text)
        denying.refusal(), denying.objection(), allowing.allowance(edits=True), allowing.suggestions()
    # Whatever follows a denied command, it never gets through unasked.
    policy = _policy(
        CheckedCall(host, "Bash", {"command": f"git push\n{subject}"}, project), "deny", "Bash(git push*)"
    )
    assert policy.refusal() or policy.objection()


def _policy(call, name, rule):
    grants = Grants(may_bypass=False)
    grants.lists[name] = [rule]
    return Policy(*_without_files(call.host, call.cwd), grants, call)


@cache
def _without_files(host, project):
    conversation = Conversation(host, project, trusted=True)
    return conversation, Configuration(conversation).view()


def byte_stream(data):
    """How the bytes are cut makes no difference, and whatever comes out can be sent on."""
    whole = _messages([data])
    for size in (1, 7):
        assert _messages(data[at : at + size] for at in range(0, len(data), size)) == whole


def _messages(chunks):
    reader = Frames()
    found = (message for chunk in chunks for message in reader.feed(chunk))
    return [frame(each.response() if isinstance(each, Refusal) else each) for each in found]
