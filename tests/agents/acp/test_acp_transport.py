"""What passes through, and how the proxy ends."""

import json
import os
import signal
import stat
import sys
from pathlib import Path

import pytest

from hook_lsp.rpc.framing import MAX_BODY
from tests.agents.acp.agent import shell
from tests.agents.acp.editor import start_editor
from tests.agents.acp.rig import fired, proxy_command, recording, waiting
from tests.support import eventually, hooks, is_alive, together

ODD = [
    b'{ "jsonrpc" : "2.0", "method":"_x/note", "params":[1.50,12345678901234567890123,"\\u00e9"]}\r\n',
    '{"jsonrpc":"2.0","method":"_x/note","params":{"s":"é \u2028 \\ud800"}}\n'.encode(),
    b"Loaded cached credentials.\n",
    b"[startup] \xff not JSON\n",
    b"\n",
    b'{"jsonrpc":"2.0","method":"_x/deep","params":%s}\n' % (b"[" * 199 + b"]" * 199),
    b'{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s1","update":7}}\n',
    b'{"jsonrpc":"2.0","method":"_x/large","params":"%s"}\n' % (b"x" * 3_000_000),
]


async def pid_of(box, name="gate"):
    return int((await eventually(lambda: list(box.project.glob(f"{name}.pid"))))[0].read_text())


async def test_other_lines_pass_byte_for_byte_and_in_order(start):
    rig = await start(recording("UserPromptSubmit"))
    lines = [*ODD, *(b'{"jsonrpc":"2.0","method":"_x/n","params":%d}\n' % n for n in range(2000))]
    for sender, receiver in ((rig.editor, rig.agent), (rig.agent, rig.editor)):
        before = len(receiver.lines)
        sender.write(b"".join(lines))
        await eventually(lambda: receiver.lines[-1] == lines[-1])  # noqa: B023
        assert receiver.lines[before:] == lines


async def test_a_turn_that_no_hook_changes_is_not_written_anew(start):
    rig = await start(recording("UserPromptSubmit", "Stop"), until="session")
    prompt = (
        b'{"id":"p", "params":{"prompt":[],"sessionId":"s1"},"method":"session/prompt","jsonrpc":"2.0"}\n'
    )
    ending = b'{"result": {"stopReason": "end_turn", "_meta": {"n": 1.0}},  "id": "p", "jsonrpc": "2.0"}\n'
    rig.editor.write(prompt)
    await rig.agent.take("session/prompt")
    rig.agent.write(ending)
    await rig.editor.response("p")
    assert (rig.agent.lines[-1], rig.editor.lines[-1]) == (prompt, ending)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b'{"jsonrpc":"2.0","id":9,"method":"fs/write_text_file",', -32700),
        (b'{"id":9,"method":"fs/write_text_file","deep":%s}' % (b"[" * 50_000 + b"]" * 50_000), -32700),
        (b'[{"jsonrpc":"2.0","id":9,"method":"fs/write_text_file"}]', -32600),
        (b'{"jsonrpc":"2.0","id":[9],"method":"fs/write_text_file"}', -32600),
        (b'{"jsonrpc":"2.0","id":9,"method":"fs/write_text_file","params":{"sessionId":"s1"}}', -32602),
        (
            b'{"jsonrpc":"2.0","id":9,"method":"fs/read_text_file","params":{"sessionId":"s2","path":"/a"}}',
            -32602,
        ),
    ],
    ids=["cut", "deep", "batch", "id", "no path", "no session"],
)
async def test_a_request_that_cannot_be_judged_is_refused(start, line, code):
    rig = await start()
    rig.agent.write(line + b"\n")
    errors = await eventually(lambda: [each["error"] for each in rig.agent.messages if "error" in each])
    assert errors[0]["code"] == code
    assert await rig.end() == "end_turn"
    assert not any(b"fs/" in each for each in rig.editor.lines)


@pytest.mark.parametrize(
    ("value", "cause"),
    [(b"[" * 200 + b"]" * 200, "limit of 200 levels"), (b"NaN", "NaN")],
    ids=["deep", "NaN"],
)
async def test_a_message_that_no_hook_could_read_leaves_no_request_waiting(start, value, cause):
    rig = await start(until="session")
    rig.agent.write(b'{"jsonrpc":"2.0","id":9,"method":"_x/ask","params":{"a":%s}}\n' % value)
    assert cause in (await rig.agent.response(9))["error"]["message"]
    number = rig.editor.start("_x/ask")
    await rig.agent.take("_x/ask")
    rig.agent.write(b'{"jsonrpc":"2.0","id":%d,"result":{"a":%s}}\n' % (number, value))
    assert cause in (await rig.editor.response(number))["error"]["message"]
    assert not any(value in each and b"refused" not in each for each in rig.editor.lines)


@pytest.mark.parametrize("number", [b"NaN", b"1e999"])
async def test_an_id_that_json_cannot_hold_is_not_sent_back(start, number):
    rig = await start(until="session")
    rig.agent.write(b'{"jsonrpc":"2.0","id":%s,"method":"_x/ask"}\n' % number)
    [refusal] = await eventually(lambda: [each for each in rig.agent.messages if "error" in each])
    assert (refusal["id"], refusal["error"]["code"]) == (None, -32600)


async def test_a_message_past_the_limit_ends_the_proxy_and_says_why(start):
    rig = await start(until="session")
    number = rig.editor.start_prompt()
    await rig.agent.take("session/prompt")
    rig.agent.write(b"x" * (MAX_BODY + 1))
    assert "past the limit of 64 MiB" in (await rig.editor.response(number))["error"]["message"]
    assert await rig.editor.exit_code() == 1


async def test_only_version_1_is_negotiated(start):
    rig = await start(until="process")
    number = rig.editor.start("initialize", protocolVersion=2)
    request = await rig.agent.answer("initialize", protocolVersion=2)
    assert request["params"] == {"protocolVersion": 1}
    assert "version 1" in (await rig.editor.response(number))["error"]["message"]


async def test_a_slow_hook_holds_up_nothing_else(box, start):
    rig = await start(hooks("PreToolUse", waiting(), matcher="Bash"))
    asked = rig.agent.start_asking(shell("ls"))
    await pid_of(box)
    rig.agent.say("Meanwhile.")
    await eventually(lambda: "Meanwhile." in rig.editor.shown)
    await rig.open("s2")
    await rig.begin()
    notes = box.write("project/notes", "text")
    assert "result" in await rig.agent.call("fs/read_text_file", sessionId="s2", path=str(notes))
    assert await rig.end() == "end_turn"
    box.write("project/gate", "")
    assert await rig.agent.outcome(asked) == "once"


async def test_the_agent_cannot_answer_the_proxy_s_question(start):
    rig = await start()
    asked = rig.agent.start_asking(shell("touch x"))
    [question] = await eventually(lambda: rig.editor.questions)
    rig.agent.send(id=question["id"], result={"outcome": {"outcome": "selected", "optionId": "Allow once"}})
    assert "result" in await rig.agent.call("_x/ping")  # under an id that the editor has used too
    rig.editor.choose(question, "Deny")
    assert await rig.agent.outcome(asked) == "no"


async def ends_cleanly(box, rig, hook):
    code = await rig.editor.exit_code()
    await eventually(lambda: not any(map(is_alive, (hook, rig.agent.about["pid"], rig.agent.about["child"]))))
    assert fired(box) == ["SessionEnd"]
    assert list(Path(box.env["XDG_RUNTIME_DIR"], "hook-lsp").iterdir()) == []
    assert list((box.root / "tmp").iterdir()) == []
    return code


@pytest.fixture
async def busy(box, start):
    """A hook is running, and the agent ignores the end of its stdin."""
    rig = await start(together(hooks("PreToolUse", waiting()), recording("SessionEnd")), "--stubborn")
    rig.agent.start_asking(shell("touch x"))
    return rig, await pid_of(box)


async def test_the_editor_s_death_ends_everything(box, busy):
    busy[0].editor.process.stdin.close()
    assert await ends_cleanly(box, *busy) == 0


async def test_a_signal_ends_everything(box, busy):
    busy[0].editor.process.terminate()
    assert await ends_cleanly(box, *busy) == 128 + signal.SIGTERM


async def test_the_agent_s_death_ends_everything_and_the_editor_is_told(box, busy):
    rig, _ = busy
    os.kill(rig.agent.about["pid"], signal.SIGKILL)
    assert await ends_cleanly(box, *busy) == 128 + signal.SIGKILL
    assert (await rig.editor.response(rig.prompt["id"]))["error"][
        "message"
    ] == "The agent was killed by signal 9."


async def test_the_agent_s_last_words_and_exit_code_get_through(start):
    rig = await start()
    rig.agent.start_asking(shell("touch x"))
    [question] = await eventually(lambda: rig.editor.questions)
    rig.agent.say("Goodbye.")
    rig.agent.writer.close()
    assert await rig.editor.exit_code() == 3
    await eventually(lambda: rig.editor.got("$/cancel_request"))
    assert rig.editor.got("$/cancel_request")[0]["params"] == {"requestId": question["id"]}
    assert rig.editor.shown.endswith("Goodbye.")


async def test_a_signal_cuts_a_slow_session_end_short(box, start):
    rig = await start(hooks("SessionEnd", {"type": "command", "command": waiting(), "timeout": 600}))
    rig.editor.process.stdin.close()
    hook = await pid_of(box)
    rig.editor.process.terminate()
    await rig.editor.exit_code()
    await eventually(lambda: not is_alive(hook))


async def test_the_socket_is_private(box, start):
    await start(until="initialize")
    [path] = Path(box.env["XDG_RUNTIME_DIR"], "hook-lsp").iterdir()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_an_agent_that_cannot_start_is_named(box):
    done = box.process("acp", "--host", "abacus", "--", "no-such-agent", "--acp")
    assert (done.code, done.err) == (2, "hook-lsp: Cannot start no-such-agent: No such file or directory.\n")


async def test_the_agent_gets_its_own_arguments_and_the_mark(box):
    program = "import json, os, sys; print(json.dumps([*sys.argv[1:], os.environ['HOOK_LSP_PROXIED']]))"
    async with start_editor(
        box, proxy_command(sys.executable, "-c", program, "--host", "--", "x"), box.env
    ) as editor:
        assert await editor.exit_code() == 0
    assert json.loads(editor.lines[0]) == ["--host", "--", "x", "abacus"]


async def test_an_option_that_was_not_offered_is_an_error(start):
    rig = await start()
    asked = rig.agent.start_asking(shell("touch x"))
    [question] = await eventually(lambda: rig.editor.questions)
    rig.editor.send(id=question["id"], result={"outcome": {"outcome": "selected", "optionId": "once"}})
    assert await rig.agent.outcome(asked) == "no"
    assert 'not "once"' in str(rig.editor.updates("agent_message_chunk"))
