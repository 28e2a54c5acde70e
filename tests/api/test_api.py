import asyncio
import json
from pathlib import Path

import anyio
import pytest

import hook_lsp
from hook_lsp import ConversationError
from tests.support import (
    ABACUS,
    ABACUS_USER,
    BASH,
    CLAUDE_USER,
    command,
    eventually,
    hooks,
    is_alive,
    says,
    together,
)

TOUCH = ("Bash", {"command": "touch x"})
GUARD = hooks("PreToolUse", command("echo no touching >&2; exit 2", if_="Bash(touch *)"))
FAREWELL = hooks("SessionEnd", "echo ended >> ran")
SLOW = hooks("PreToolUse", "echo $$ >> ran; exec sleep 300")


async def test_a_guard_blocks_only_its_own_calls(box, route):
    box.write(ABACUS_USER, GUARD)
    async with route.open(permission_mode="bypassPermissions") as conversation:
        refused = await conversation.authorize(*TOUCH)
        allowed = await conversation.authorize("Bash", {"command": "mkdir x"})
    assert isinstance(refused, hook_lsp.Authorization)
    assert (refused.allowed, refused.decided_by, allowed.allowed) == (False, "hook", True)
    assert (bool(refused), bool(allowed)) == (False, True)
    assert "no touching" in refused.reason
    [verdict] = refused.verdicts
    assert isinstance(verdict, hook_lsp.Verdict)
    assert (verdict.runs[0].exit_code, verdict.runs[0].source.uri) == (2, (box.root / ABACUS_USER).as_uri())
    await eventually(lambda: any("no touching" in each for each in route.person.shown))


async def test_a_verdict_has_the_protocols_fields_in_snake_case(box, route):
    stop = """echo '{"continue": false, "stopReason": "enough"}'"""
    box.write(
        ABACUS_USER, hooks("PreToolUse", stop, says("PreToolUse", updatedInput={"command": "ls", "aB": 1}))
    )
    async with route.open() as conversation:
        verdict = await conversation.dispatch("PreToolUse", BASH)
    assert (verdict.continue_, verdict.stop_reason, verdict.goes_ahead) == (False, "enough", False)
    assert verdict.updated_input == {"command": "ls", "aB": 1}


@pytest.mark.parametrize("settings", ["more.json", Path("more.json")])
async def test_the_options_reach_the_hooks(box, route, settings):
    box.write("project/more.json", hooks("PreToolUse", "cat > seen"))
    options = {"session_id": "s1", "transcript_path": Path("t.jsonl"), "permission_mode": "plan"}
    async with route.open(settings=settings, **options) as conversation:
        await conversation.authorize("Bash", {"command": "echo \ud83d é"}, tool_use_id="t1")
    seen = json.loads((box.project / "seen").read_text())
    assert conversation.id == seen["session_id"] == "s1"
    assert (seen["permission_mode"], seen["tool_use_id"]) == ("plan", "t1")
    assert seen["transcript_path"] == str(box.project / "t.jsonl")


async def test_safe_mode_runs_no_hook(box, route):
    box.write(ABACUS_USER, GUARD)
    async with route.open(safe_mode=True) as conversation:
        assert (await conversation.dispatch("PreToolUse", BASH)).runs == []


async def test_hooks_get_the_agents_environment(box, route, monkeypatch):
    box.write(ABACUS_USER, hooks("Stop", 'echo "$WHO" >> ran'))
    monkeypatch.setenv("WHO", "inherited")
    for env in (None, box.env | {"WHO": "given"}):
        async with route.open(env=env) as conversation:
            await conversation.dispatch("Stop")
    assert box.ran() == ["inherited", "given"]


@pytest.mark.parametrize(("answer", "allowed"), [("Allow once", True), ("Deny", False), (None, False)])
async def test_the_person_decides_a_prompt(route, answer, allowed):
    route.person.answers = [answer]
    async with route.open() as conversation:
        result = await conversation.authorize(*TOUCH)
    assert (result.allowed, result.decided_by) == (allowed, "user")
    assert "touch x" in str(route.person.questions[0])


async def test_the_agents_own_judgement_counts(route):
    async with route.open(permission_mode="auto") as conversation:
        assert (await conversation.authorize(*TOUCH, auto_decision="allow")).allowed
        assert not (await conversation.authorize(*TOUCH, auto_decision="refuse")).allowed
        assert not route.person.questions
        confirmed = await conversation.authorize(*TOUCH, auto_decision="allow", requires_confirmation=True)
    assert (confirmed.allowed, len(route.person.questions)) == (False, 1)


@pytest.mark.parametrize(("answer", "ran"), [("Trust", ["yes"]), ("Not now", []), (None, [])])
async def test_only_the_person_grants_trust(box, route, answer, ran):
    box.write(ABACUS, hooks("Stop", "echo yes >> ran"))
    route.person.answers = [answer]
    async with route.open(permission_mode="bypassPermissions", settings=[box.root / ABACUS]) as conversation:
        await conversation.dispatch("Stop")
    assert box.ran() == ran
    assert any("not trusted" in each for each in conversation.warnings) == (not ran)


async def test_describe_and_update(box, route):
    (box.project / "sub").mkdir()
    box.write("home/plugin/hooks/hooks.json", GUARD)
    async with route.open("claude") as conversation:
        assert await conversation.update(cwd="sub", permission_mode="bypassPermissions") == []
        call = await conversation.describe("read", {"path": Path("a.txt")})
        assert call == hook_lsp.ToolCall("Read", {"file_path": str(box.project / "sub/a.txt")})
        await conversation.update(attach=[box.home / "plugin"])
        assert not (await conversation.authorize(*TOUCH)).allowed
        await conversation.update(detach=[box.home / "plugin"])
        assert (await conversation.authorize(*TOUCH)).allowed
        assert "is not attached" in (await conversation.update(detach=["nothing"]))[0]


async def test_an_interrupt_withdraws_a_prompt(route):
    route.person.answers = [asyncio.get_running_loop().create_future()]
    async with route.open() as conversation:
        waiting = asyncio.create_task(conversation.authorize(*TOUCH))
        await eventually(lambda: route.person.questions)
        await conversation.interrupt()
        result = await waiting
    assert (result.allowed, result.continue_) == (False, False)


async def test_cancelling_a_call_stops_its_hook(box, route):
    box.write(ABACUS_USER, SLOW)
    async with route.open() as conversation:
        waiting = asyncio.create_task(conversation.authorize(*TOUCH))
        [pid] = await eventually(box.ran)
        waiting.cancel()
        await eventually(lambda: not is_alive(pid))
        assert (await conversation.dispatch("Stop")).goes_ahead


@pytest.mark.parametrize("by", ["anyio", "asyncio"])
async def test_cancelling_the_agent_stops_its_hooks_and_ends_the_conversation(box, route, by):
    box.write(ABACUS_USER, together(SLOW, FAREWELL))
    scope = anyio.CancelScope()

    async def agent():
        with scope:
            async with route.open() as conversation:
                await conversation.authorize(*TOUCH)

    task = asyncio.create_task(agent())
    [pid] = await eventually(box.ran)
    (scope if by == "anyio" else task).cancel()
    await asyncio.wait([task])
    assert scope.cancelled_caught if by == "anyio" else task.cancelled()
    await eventually(lambda: not is_alive(pid) and "ended" in box.ran())


@pytest.mark.parametrize("dispatched", [False, True])
async def test_session_end_fires_once_and_nothing_is_answered_after_it(box, route, dispatched):
    box.write(ABACUS_USER, FAREWELL)
    async with route.open() as conversation:
        if dispatched:
            await conversation.dispatch("SessionEnd")
    assert box.ran() == ["ended"]
    with pytest.raises(ConversationError):
        await conversation.authorize(*TOUCH)


@pytest.mark.parametrize("error", [KeyError("mine"), SystemExit(3), ExceptionGroup("mine", [OSError()])])
async def test_what_the_block_raises_comes_out_as_it_is(box, route, error):
    box.write(ABACUS_USER, FAREWELL)
    with pytest.raises(type(error)) as raised:
        async with route.open():
            raise error
    assert raised.value is error
    assert box.ran() == ["ended"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "windsurf"}, "host: must be"),
        ({"settings": ["missing.json"]}, "Cannot read"),
        ({"permission_mode": "yolo"}, "yolo"),
        ({"evaluators": {"command": print}}, "evaluates"),
    ],
)
async def test_a_bad_option_is_named(route, options, cause):
    with pytest.raises(ConversationError, match=cause):
        async with route.open(**options):
            pass


async def test_a_bad_call_is_named_and_the_conversation_goes_on(route):
    async with route.open() as conversation:
        for event, given, cause in [
            ("Stopp", {}, "no event"),
            ("Stop", {"a": {1}}, "not JSON: one is of type set"),
            ("Stop", {"a": "x" * (32 << 20)}, "past the limit of 32 MiB"),
        ]:
            with pytest.raises(ConversationError, match=cause):
                await conversation.dispatch(event, given)
        assert (await conversation.dispatch("Stop")).goes_ahead


async def test_evaluators_answer_their_handlers(box, route):
    async def judge(handler, given):
        return {"ok": False, "reason": f"{handler['prompt'][:5]} {given['tool_name']}"}

    async def broken(handler, given):
        raise TimeoutError("no server")

    handlers = [{"type": kind, "prompt": "Safe?"} for kind in ("prompt", "agent")]
    box.write(CLAUDE_USER, hooks("PreToolUse", *handlers, {"type": "mcp_tool", "server": "s", "tool": "t"}))
    async with route.open("claude", evaluators={"agent": judge, "mcp_tool": broken}) as conversation:
        verdict = await conversation.dispatch("PreToolUse", BASH)
    assert [run.status for run in verdict.runs] == ["blocked", "failed"]
    assert "Safe? Bash" in verdict.reason
    assert any("TimeoutError: no server" in each for each in verdict.warnings)


async def test_a_rewake_is_heard_even_by_a_callback_that_raises(box, route, caplog):
    def heard(reason):
        raise ValueError(reason)

    box.write(CLAUDE_USER, hooks("Stop", command("echo tests failed >&2; exit 2", asyncRewake=True)))
    async with route.open("claude", on_rewake=heard) as conversation:
        await conversation.dispatch("Stop")
        await eventually(lambda: "on_rewake failed" in caplog.text)
        assert "tests failed" in caplog.text
        assert (
            "tests failed" in (await conversation.dispatch("UserPromptSubmit", {"prompt": "hi"})).context[0]
        )


async def test_find_editor(box, route):
    assert await hook_lsp.find_editor(box.project) == route.socket
    assert await hook_lsp.find_editor(box.home) is None


async def test_a_cancellation_during_session_end_leaves_nothing(box):
    box.write(ABACUS_USER, hooks("SessionEnd", command("echo $$ >> ran; exec sleep 300", timeout=60)))

    async def converse():
        async with hook_lsp.open_conversation("abacus", box.project):
            pass

    task = asyncio.create_task(converse())
    [pid] = await eventually(box.ran)
    task.cancel()
    await asyncio.wait([task])
    assert list((box.root / "tmp").iterdir()) == []
    await eventually(lambda: not is_alive(pid))
