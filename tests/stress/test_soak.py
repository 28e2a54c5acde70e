"""Many conversations at once, while everything that can interrupt them does. `make soak` is the long form.

A seed fixes what each agent does, though not how the agents interleave.
"""

import asyncio
import itertools
import json
import os
import random
import signal
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from tests.peer import outcome, relay, start_relay
from tests.stress.rig import PATIENCE, start_server
from tests.support import ABACUS, ABACUS_USER, command, eventually, hooks, together

ROUNDS = int(os.environ.get("SOAK_ROUNDS", "2"))
SEEDS = os.environ.get("SOAK_SEEDS", "1").split()
AGENTS, GUARDS, RELAYS = 50, 10, 3
SLOW_TOOL = "mcp__soak__slow"
# A call carries <TOKEN GUARD FATE>. Each guard echoes the token, and the one that is named deals the fate.
GUARD = r"""
read -r input; order=${input#*<}; set -- "$1" ${order%%>*}
until [ -e go ]; do sleep 0.1; done
say() { printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"%s",
  "permissionDecisionReason":"%s"}}' "$@"; }
echo "$2" >&2
[ "$1" = "$3" ] && case $4 in
  exit) exit 2 ;;
  deny) say deny "$2"; exit ;;
  stall) tail -f "$0" & : >"stalled/$2"; wait ;;
  stubborn) trap '' TERM; tail -f "$0" & : >"stalled/$2"; wait ;;
esac
say allow "$2"
"""
FATES = ("allow", "exit", "deny", "rule", "timeout")
MISHAPS = ("cancel", "interrupt", "disconnect", "close")
RULES = {"permissions": {"deny": ["Bash(forbidden *)"]}}


def settings(version):
    guards = (f"sh '<project>/guard.sh' {number} {version}" for number in range(GUARDS))
    slow = command("tail -f '<project>/guard.sh'", timeout=0.2, onFailure="block")
    return together(
        hooks("PreToolUse", *guards),
        hooks("PreToolUse", slow, matcher=SLOW_TOOL),
        hooks("ConfigChange", "true"),
        hooks("SessionEnd", command("cat >> ended", timeout=60)),
    )


def tool_call(token, fate, rng):
    program = "forbidden" if fate == "rule" else "echo"
    arguments = {"command": f"{program} '<{token} {rng.randrange(GUARDS)} {fate}>'"}
    return SLOW_TOOL if fate == "timeout" else "Bash", arguments


def assert_is_the_answer(answer, token, fate, arguments):
    assert (answer["allowed"], answer["toolInput"]) == (fate == "allow", arguments), answer
    guards = [run for run in answer["verdicts"][0]["runs"] if "guard.sh' " in run["command"]]
    assert [run["stderr"].strip() for run in guards] == [token] * GUARDS, answer
    assert len({run["command"].split()[-1] for run in guards}) == 1, "two versions of the file were mixed"
    cause = {"rule": "forbidden", "timeout": "timed out"}.get(fate, token)
    assert cause in answer["reason"], answer


class Soak:
    def __init__(self, server, seed):
        self.server, self.box, self.seed = server, server.box, seed
        self.whole = asyncio.Lock()
        """Held while a file is not whole: a conversation that opens then has no good version to keep."""
        self.callers, self.abandoned, self.seen = [server.editor], [], Counter()

    def rng(self, name):
        return random.Random(f"{self.seed} {name}")

    async def run(self):
        agents = [Agent(self, number) for number in range(AGENTS)]
        for agent in agents:
            await agent.arrive()
        # The guards wait for this file, so all of the first round is under way at once.
        first = asyncio.gather(*(agent.ask() for agent in agents))
        await eventually(lambda: self.count("hooks/didStart") >= AGENTS * GUARDS or first.done(), PATIENCE)
        self.box.write("project/go", "")
        await first
        await asyncio.gather(*(self.relay(f"relay{number}", "allow") for number in range(RELAYS)))
        async with asyncio.TaskGroup() as tasks:
            saving = tasks.create_task(self.keep_saving())
            await asyncio.gather(*(agent.work() for agent in agents), *map(self.keep_relaying, range(RELAYS)))
            saving.cancel()

    def count(self, method):
        return sum(each["method"] == method for caller in self.callers for each in caller.notices)

    async def keep_saving(self):
        rng = self.rng("saves")
        ways = list(itertools.product((ABACUS_USER, ABACUS), ("atomic", "in place", "broken")))
        for version, (name, how) in enumerate(itertools.cycle(rng.sample(ways, len(ways))), 1):
            path = self.box.root / name
            text = json.dumps(self.box.expand(RULES if name == ABACUS else settings(version)))
            async with self.whole:
                if how != "atomic":
                    path.write_text(text[: rng.randrange(1, len(text))] if how == "broken" else "")
                    await asyncio.sleep(rng.uniform(0.1, 0.8))
                    path.write_text(text)
                else:
                    self.box.write("draft", text).replace(path)
            self.seen[how] += 1
            await asyncio.sleep(rng.uniform(0, 0.3))

    async def keep_relaying(self, number):
        name, rng = f"relay{number}", self.rng(f"relay{number}")
        for _ in range(ROUNDS):
            await self.relay(name, rng.choice(("allow", "exit", "deny", "stall")))
        await outcome(await self.start_relay(name, "SessionEnd", {}))
        self.abandoned.append(name)

    def start_relay(self, name, event, fields):
        flags = ("--run", "abacus", "--socket", self.server.socket)
        return start_relay(self.box, event, {"session_id": name, **fields}, *flags)

    async def relay(self, name, fate):
        self.seen[name] += 1
        token = f"{name}.{self.seen[name]}"
        tool, arguments = tool_call(token, fate, self.rng(token))
        process = await self.start_relay(name, "PreToolUse", {"tool_name": tool, "tool_input": arguments})
        if fate == "stall":
            await self.stalled(token)
            process.kill()
            await process.wait()
            return
        output = (await outcome(process)).json["hookSpecificOutput"]
        assert output["permissionDecision"] == ("allow" if fate == "allow" else "deny")
        assert token in output["permissionDecisionReason"]

    async def stalled(self, token):
        await eventually((self.box.project / "stalled" / token).exists, PATIENCE)


class Agent:
    """One in five shares the editor's stdio. The others each have a connection to the socket."""

    def __init__(self, soak, number):
        self.soak, self.name, self.rng = soak, f"agent{number}", soak.rng(number)
        self.on_stdio, self.serial = number % 5 == 0, itertools.count()

    async def arrive(self):
        soak, self.id = self.soak, f"{self.name}-{next(self.serial)}"
        self.caller = soak.server.editor if self.on_stdio else await soak.server.connect()
        soak.callers += [] if self.on_stdio else [self.caller]
        async with soak.whole:
            await soak.server.open(self.caller, sessionId=self.id)

    async def work(self):
        for _ in range(ROUNDS):
            await (self.ask() if self.rng.random() < 0.6 else self.suffer(self.rng.choice(MISHAPS)))
        await self.leave()

    def start(self, fate):
        token = f"{self.id}.{next(self.serial)}"
        tool, arguments = tool_call(token, fate, self.rng)
        number = self.caller.start("hooks/authorize", sessionId=self.id, toolName=tool, toolInput=arguments)
        return number, token, arguments

    async def ask(self):
        fate = self.rng.choice(FATES)
        number, token, arguments = self.start(fate)
        response = await self.caller.response(number)
        assert "result" in response, response
        assert_is_the_answer(response["result"], token, fate, arguments)
        self.soak.seen[fate] += 1

    async def suffer(self, mishap):
        """It strikes a guard that hangs, or at any moment in a call that is being denied."""
        fate = self.rng.choice(("stall", "stubborn", "deny", "deny"))
        number, token, _ = self.start(fate)
        await (asyncio.sleep(self.rng.random() ** 3) if fate == "deny" else self.soak.stalled(token))
        self.soak.seen[mishap] += 1
        if mishap == "disconnect" and not self.on_stdio:
            self.caller.hang_up()
            self.soak.abandoned.append(self.id)
            return await self.arrive()
        if mishap in ("interrupt", "close"):
            await self.caller.call(f"hooks/session/{mishap}", sessionId=self.id)
        else:
            self.caller.cancel(number)
        response = await self.caller.response(number)
        assert (
            response["error"]["code"] == -32800 if "error" in response else not response["result"]["allowed"]
        )
        if mishap == "close":
            await self.leave(is_open=False)
            await self.arrive()
        return None

    async def leave(self, is_open=True):
        """A peer does not always wait for its close."""
        if is_open:
            number = self.caller.start("hooks/session/close", sessionId=self.id)
            if self.on_stdio or self.rng.random() < 0.5:
                assert "result" in await self.caller.response(number)
        if not self.on_stdio:
            self.caller.hang_up()


async def comes_to(expected, observe):
    with suppress(AssertionError):
        await eventually(lambda: observe() == expected)
    assert observe() == expected


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_verdict_is_lost_or_crossed_and_nothing_is_left(box, seed):
    box.write("project/guard.sh", GUARD)
    files = [box.write(ABACUS_USER, settings(0)), box.write(ABACUS, RULES)]
    (box.project / "stalled").mkdir()
    assert box.cli("trust", "--yes").code == 0
    async with start_server(box) as server:
        before, soak = server.holdings(), Soak(server, seed)
        await soak.run()

        assert soak.seen.keys() >= {*FATES, *MISHAPS}
        assert [each for caller in soak.callers for each in caller.unexpected] == []
        notices = (each["params"] for caller in soak.callers for each in caller.notices)
        echoes = [(each["sessionId"], each["run"]["stderr"]) for each in notices if "run" in each]
        assert [(name, echo) for name, echo in echoes if echo and not echo.startswith(f"{name}.")] == []

        def farewells():
            ended = (box.project / "ended").read_text()
            return {ended.count(f'"session_id":"{name}"') for name in soak.abandoned}

        await comes_to({1}, farewells)
        await comes_to({}, server.processes)
        await comes_to({}, lambda: {name: n for name, n in server.holdings().items() if n > before[name]})
        await comes_to([], lambda: os.listdir(box.env["TMPDIR"]))
        assert [each for file in files for each in file.parent.iterdir()] == files
        server.editor.writer.close()
        assert (await server.process.wait(), server.log) == (0, "")
        assert os.listdir(Path(server.socket).parent) == []
        print(f"seed {seed}: {soak.count('hooks/didFinish')} runs reported, {dict(soak.seen)}")


TIMEOUT = 3
# It denies the calls that name it.
NAMED_GUARD = """
read -r input
while sleep 0.1; [ -e hold ]; do :; done
case $input in *"<$1>"*) exit 2 ;; esac
"""


class Upheaval:
    """Calls to two guards, while the server is suspended and the project's guard is checked out anew.

    A rule allows each call and the user refuses each prompt, so only a lost guard lets its call by.
    """

    def __init__(self, server, seed):
        self.server, self.box, self.seed = server, server.box, seed
        self.seen, self.lost, self.is_over = Counter(), [], False
        server.editor.choice, server.editor.trust_choice = "Deny", "Not now"

    async def run(self):
        callers = [self.server.editor, *[await self.server.connect() for _ in range(5)]]
        async with asyncio.TaskGroup() as tasks:
            for number, caller in enumerate(callers * 2):
                session = await self.server.open(caller)
                tasks.create_task(self.keep_asking(number, partial(self.authorize, caller, session)))
            tasks.create_task(self.keep_asking("relay", self.relay))
            rng = random.Random(f"{self.seed} upheaval")
            for _ in range(ROUNDS):
                await self.calls(20)
                await self.suspend(idle=True)
                checkouts = tasks.create_task(self.keep_checking_out(rng))
                await self.calls(80)
                await self.suspend(idle=False)
                checkouts.cancel()
                await asyncio.wait([checkouts])
            # A refusal of every call would lose no deny either.
            allowed = self.seen["nobody", True]
            await eventually(lambda: self.seen["nobody", True] > allowed, PATIENCE)
            self.is_over = True

    async def calls(self, count):
        goal = self.seen.total() + count
        await eventually(lambda: self.seen.total() >= goal, PATIENCE)

    async def suspend(self, *, idle):
        """An idle server wakes to its timers first. A busy one may be halfway through starting a guard."""
        hold = self.box.project / "hold"
        if idle:
            hold.touch()
            await asyncio.sleep(0.6)
        self.server.process.send_signal(signal.SIGSTOP)
        hold.unlink(missing_ok=True)
        await asyncio.sleep(TIMEOUT + 0.5)
        self.server.process.send_signal(signal.SIGCONT)

    async def keep_checking_out(self, rng):
        """To a branch whose guard denies nothing, or that has none, and back. Git unlinks, then writes."""
        path = self.box.project / "guard.sh"
        while True:
            await asyncio.sleep(rng.uniform(0, 0.15))
            try:
                path.unlink()
                if rng.random() < 0.5:
                    path.write_text("exit 0\n")
                await asyncio.sleep(rng.uniform(0, 0.05))
            finally:
                path.unlink(missing_ok=True)
                path.write_text(NAMED_GUARD)

    async def keep_asking(self, name, ask):
        rng = random.Random(f"{self.seed} {name}")
        while not self.is_over:
            denier = rng.choice(("user", "project", "project", "nobody"))
            allowed, answer = await ask({"command": f"echo '<{denier}>'"})
            self.seen[denier, allowed] += 1
            if allowed and denier != "nobody":
                self.lost.append(answer)

    async def authorize(self, caller, session, arguments):
        answer = await caller.call("hooks/authorize", sessionId=session, toolName="Bash", toolInput=arguments)
        assert "allowed" in answer, answer
        return answer["allowed"], answer

    async def relay(self, arguments):
        fields, flags = {"tool_name": "Bash", "tool_input": arguments}, ("--socket", self.server.socket)
        output = await relay(self.box, "PreToolUse", fields, "--run", "abacus", *flags) or {}
        decision = output.get("hookSpecificOutput", {}).get("permissionDecision")
        return decision not in ("deny", "ask"), (arguments, output)


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_deny_is_lost_to_a_suspended_server_or_a_checkout(box, seed):
    def guard(folder, name):
        box.write(f"{folder}/guard.sh", NAMED_GUARD)
        return hooks("PreToolUse", command(f"sh '<{folder}>/guard.sh' {name}", timeout=TIMEOUT))

    box.write(ABACUS_USER, guard("home", "user") | {"permissions": {"allow": ["Bash(echo *)"]}})
    box.write(ABACUS, guard("project", "project"))
    assert box.cli("trust", "--yes").code == 0
    async with start_server(box) as server:
        upheaval = Upheaval(server, seed)
        await upheaval.run()
        print(f"seed {seed}: {dict(upheaval.seen)}")
        assert not upheaval.lost, "\n".join(map(json.dumps, upheaval.lost))
        assert server.log == ""
