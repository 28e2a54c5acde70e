"""Puts an agent's permission prompt to the user in the editor."""

from collections.abc import Iterator
from dataclasses import replace

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.matching.rules import Rule
from hook_lsp.model.event import Role
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.fired import Fired
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.grants import Grants
from hook_lsp.runtime.permissions.offer import Offer, covering_entries, offer_of, would_allow
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.prompt import ALLOW_ONCE, ALWAYS_ALLOW, DENY, build_prompt
from hook_lsp.runtime.permissions.updates import destination, expect_update
from hook_lsp.runtime.ports import Person


async def ask(person: Person, fired: Fired, verdict: Verdict) -> Verdict:
    name, arguments = fired.payload.get(Role.TOOL), fired.payload.get(Role.ARGUMENTS)
    if not (isinstance(name, str) and isinstance(arguments, dict)):
        event = fired.payload.event
        keys = (event.roles[role].field.name for role in (Role.TOOL, Role.ARGUMENTS))
        raise InputError(f"{event.name} needs a {' and a '.join(keys)}.")
    call = CheckedCall(fired.caller, name, arguments, fired.cwd)
    if call.tool and call.tool.interactive:
        return verdict
    offer = await anyio.to_thread.run_sync(_offer, fired, call, abandon_on_cancel=True)
    reason = f"{fired.caller.title} asks for permission, in {fired.cwd}."
    answer = await person.permit(build_prompt(fired.session_id, call, reason, verdict.runs, offer))
    if answer == DENY:
        return replace(verdict, decision="block", reason="The user refused this call.")
    if offer and answer == ALWAYS_ALLOW:
        person.tell("info", f"Asked {fired.caller.title} to add {offer.text}.")
        return replace(verdict, decision="allow", updated_permissions=offer.entries)
    return replace(verdict, decision="allow") if answer == ALLOW_ONCE else verdict


async def keep_trust(person: Person, fired: Fired, entries: list[Json]) -> None:
    """Keeps the project trusted when the agent saves the rules that it is given."""
    for entry in _allowing(entries):
        if source := destination(entry, Conversation(fired.caller, fired.project)):
            try:
                await anyio.to_thread.run_sync(expect_update, entry, source)
            except InputError as error:
                person.tell("warning", f"You may be asked to trust {source.path} again: {error}")


def _offer(fired: Fired, call: CheckedCall) -> Offer | None:
    """The agent's own allow rules, which may cover more than this call, or else the narrowest."""
    suggestions = fired.payload.get(Role.SUGGESTIONS)
    if not isinstance(suggestions, list):
        return None  # the agent leaves them out where an ask rule or a hook asks
    # The agent obeys the project's rules whether or not hook-lsp trusts them, and nothing is run here.
    conversation = Conversation(fired.caller, fired.project, trusted=True)
    conversation.cwd, conversation.mode = fired.cwd, fired.payload.text(Role.MODE) or "default"
    policy = Policy(conversation, Configuration(conversation).view(), Grants(may_bypass=False), call)
    if not would_allow(policy, [Rule(call.name)]):
        return None  # not even the widest rule would help
    return offer_of(list(_allowing(suggestions)) or covering_entries(policy), conversation)


def _allowing(entries: list[Json]) -> Iterator[Json]:
    """The well-formed entries that add allow rules."""
    for entry in entries:
        match entry:
            case {"type": "addRules", "behavior": "allow", "rules": [_, *_] as rules}:
                if all(map(_is_rule, rules)):
                    yield entry


def _is_rule(rule: object) -> bool:
    match rule:
        case {"toolName": str(), **rest}:
            return isinstance(rest.get("ruleContent"), str | None)
    return False
