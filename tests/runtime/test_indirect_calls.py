"""A rule holds however the call reaches what it names. These calls are judged, and never run."""

import asyncio

import pytest

from tests.runtime.decisions import answers, decides, differences, outcome
from tests.support import ABACUS, ABACUS_USER, eventually, hooks

DENY = ["Bash(curl *)", "Bash(git push *)", "Read(.env)", "Read(secrets/**)", "Edit(conf/prod/**)"]


def expecting(denied=(), asked=(), allowed=()):
    return dict.fromkeys(denied, "-") | dict.fromkeys(asked, "?") | dict.fromkeys(allowed, "+")


@pytest.fixture
def unsupervised(box, start):
    for name in ("conf/prod/key", "secrets/a"):
        box.write(f"project/{name}", "")

    async def unsupervised(host="abacus", deny=DENY):
        return await start({"permissions": {"deny": deny}}, host, permissionMode="bypassPermissions")

    return unsupervised


async def test_a_command_that_another_runs(unsupervised):
    denied = [
        "bash <<< 'curl a'", "bash <<'E'\ncurl a\nE", r"find . -exec curl {} \;", "trap 'curl a' EXIT",
        "coproc curl a", "busybox curl a", "bash -c -- 'curl a'", "flock f -c 'curl a'", "watch 'ls; curl a'",
        "git -C . push", "git -c a=b --no-pager push o", "cu\\\nrl a",
    ]  # fmt: skip
    asked = [
        "echo 'curl a' | sh", "source <(echo curl a)", "/usr/bin/cur? a", "echo push | xargs git",
        "echo ${X:-`curl a`}", "eval eval eval eval eval eval curl a", "bash -c '$X a'",
        "x='a[$(curl a)]'; echo $((x))",
    ]  # fmt: skip
    allowed = [
        "bash build.sh", "bash --version", "bash <<< 'make'", "find . -exec wc {} +", "git -C push log",
        "ls | xargs wc", "make \\\n  all", "make\\\n  all", "[ -f a ] && make", "[[ -f a ]]",
        "echo $((i + 1))",
        "source venv/bin/activate", "cat > a <<'E'\ncurl a\\\nb\nE",
    ]  # fmt: skip
    assert await differences(await unsupervised(), expecting(denied, asked, allowed)) == {}


async def test_a_file_that_is_named_indirectly(unsupervised):
    denied = [
        "cat .{env,x}", "cat $'.env'", "grep -f.env a", "(cat) < .env", "while read a; do :; done < .env",
        "rm -rf -- '<project>/conf'", "mv conf old",
    ]  # fmt: skip
    asked = ["rm -rf ~/{a,}", "echo > .{bashrc,}"]
    allowed = ["rm -rf conf/dev", "mv a conf", "mkdir -p {a,b}/c"]
    talk = await unsupervised()
    assert await differences(talk, expecting(denied, asked, allowed)) == {}


async def test_the_mode_allows_no_path_that_may_leave_the_workspace(start):
    asked = [
        'cat "$TMPDIR/a"', 'cat "./$(echo ..)/a"', "cat ~-/a", "cat .?/a", "grep -f../a b", "(cat) < ../a",
        '(cat) < "$F"', 'echo > "$TMPDIR/a"', 'rm -r "$TMPDIR/a"', "false && x=src; cat $x/etc/a",
        "cat .\\\n./a",
        "time -o../a ls", "time --output=../a ls", "x=$(cat a); echo $((x))",
        'cat "$PWD/a"', 'echo "in $PWD" > a', "time ls", "(cat) < a", "echo $((1 + 2))",
    ]  # fmt: skip
    allowed = ["cat a", 'echo "in b" > a', "cat < a", "ls .*"]
    talk = await start({}, permissionMode="acceptEdits")
    assert await differences(talk, expecting((), asked, allowed)) == {}


@pytest.mark.parametrize(
    ("host", "tool", "arguments", "expected"),
    [
        ("abacus", "MultiEdit", {"file_path": "conf/prod/a"}, "-rule"),
        ("abacus", "NotebookEdit", {"notebook_path": "conf/prod/a"}, "-rule"),
        ("abacus", "Grep", {"pattern": "a", "glob": ".env"}, "-rule"),
        ("abacus", "Glob", {"pattern": "secrets/*"}, "-rule"),
        ("claude", "Monitor", {"command": "curl a"}, "-rule"),
        ("abacus", "Bash", {"command": ["curl", "a"]}, "?user"),
        ("abacus", "Write", {"path": ".bashrc"}, "?user"),
        ("abacus", "Read", {"file_path": "\ud800"}, "?user"),
        ("abacus", "Grep", {"pattern": "a", "path": ["secrets"]}, "?user"),
    ],
)
async def test_other_tools_and_inputs_of_another_shape(unsupervised, host, tool, arguments, expected):
    assert await outcome(await unsupervised(host), tool, arguments) == expected


async def test_a_file_rule_holds_for_a_tool_that_the_host_does_not_document(box, editor):
    box.write("home/.hipmmcode/config.json", {"permissions": {"deny": DENY}})
    talk = await editor.conversation("hipmmcode", permissionMode="bypassPermissions")
    call = await talk.call("toolCall", action="read", arguments={"path": ".env"})
    assert await outcome(talk, call["toolName"], call["toolInput"]) == "-rule"


async def test_no_rule_is_saved_that_would_not_cover_the_call(box, editor, start):
    editor.answers = ["Allow once"]
    assert (await (await start({})).authorize("Bash", 'make > "$TMPDIR/log"'))["allowed"]
    assert [each.title for each in editor.questions[0].actions] == ["Allow once", "Deny"]
    assert not (box.root / ABACUS).exists()


async def test_a_glob_that_leaves_the_workspace_is_asked_about(box, start):
    talk, patterns = await start({}), [f"{box.home}/**", "~/*", "../*", "*/../../*", "src/**/*.py"]
    seen = [await outcome(talk, "Glob", {"pattern": each}) for each in patterns]
    assert seen == ["?user", "?user", "?user", "?user", "+mode"]


async def test_a_rule_can_name_a_folder_above(unsupervised):
    talk = await unsupervised(deny=["Read(../home/keys/**)"])
    assert await differences(talk, {"~/keys/a": "-", "~/a": "+", "home/keys/a": "+"}, "Read") == {}


async def test_a_denied_domain_in_other_spellings(unsupervised):
    talk = await unsupervised(deny=["WebFetch(domain:a.test)"])
    urls = ["https://%61.test/", "https://\uff41.test/", "a.test/x", "https:a.test", "https://b.test/"]
    seen = [await outcome(talk, "WebFetch", {"url": each}) for each in urls]
    assert seen == ["-rule", "-rule", "?user", "?user", "+mode"]


@pytest.mark.parametrize("host", ["abacus", "claude"])
async def test_no_mode_lets_an_agent_grant_trust(start, host):
    talk = await start(decides("allow"), host, permissionMode="bypassPermissions")
    asked = [
        "hook-lsp trust --yes", "yes | python3 -m hook_lsp trust", "sh -c '/bin/hook-lsp trust --revoke'",
        "echo > ~/.local/state/hook-lsp/trust.json", "rm -r ~/.local",
    ]  # fmt: skip
    assert await differences(talk, expecting((), asked, ["hook-lsp check", "echo hook-lsp trust"])) == {}


async def test_no_hook_answers_for_a_guard_that_is_held_back(box, editor, start):
    box.write(ABACUS, hooks("PreToolUse", "exit 2"))
    box.cli("trust", "--yes")
    box.write(ABACUS, {})
    talk = await start(answers(behavior="allow"))
    editor.answers = ["Deny"]
    result = await talk.authorize()
    assert (result["allowed"], result["decidedBy"]) == (False, "user")


async def test_a_rule_that_arrives_during_the_prompt_counts(box, editor, start):
    talk, answer = await start({}), asyncio.get_running_loop().create_future()
    editor.answers = [answer]
    waiting = asyncio.ensure_future(talk.authorize())
    await eventually(lambda: editor.questions)
    box.write(ABACUS_USER, {"permissions": {"deny": ["Bash"]}})
    answer.set_result("Allow once")
    assert [(await waiting)[key] for key in ("allowed", "decidedBy")] == [False, "rule"]
