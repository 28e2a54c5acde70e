import asyncio
import itertools
import json

import pytest

from tests.runtime.decisions import answers, decides, differences, outcome
from tests.support import (
    eventually,
    hooks,
    says,
    together,
)

MODES = ("default", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")
# For a shell command that changes something, in each mode. + is allowed, - refused; then who decided.
TABLE = {
    ("none", "none"): "?user ?user ?user +mode -mode +mode",
    ("none", "allow"): "+rule +rule +rule +rule +rule +rule",
    ("none", "ask"): "?user ?user ?user ?user -mode ?user",
    ("none", "deny"): "-rule -rule -rule -rule -rule -rule",
    ("allow", "none"): "+hook +hook +hook +hook +hook +hook",
    ("allow", "allow"): "+hook +hook +hook +hook +hook +hook",
    ("allow", "ask"): "?user ?user ?user ?user -mode ?user",
    ("allow", "deny"): "-rule -rule -rule -rule -rule -rule",
    ("ask", "none"): "?user ?user ?user ?user -mode ?user",
    ("ask", "allow"): "?user ?user ?user ?user -mode ?user",
    ("ask", "ask"): "?user ?user ?user ?user -mode ?user",
    ("ask", "deny"): "-rule -rule -rule -rule -rule -rule",
    **{("deny", rule): "-hook -hook -hook -hook -hook -hook" for rule in ("none", "allow", "ask", "deny")},
}


async def test_decision_by_rule_by_mode(start):
    seen = {}
    for hook, rule in itertools.product(("none", "allow", "ask", "deny"), repeat=2):
        config = {**({} if hook == "none" else decides(hook)), "permissions": {rule: ["Bash(make *)"]}}
        talks = [await start(config, permissionMode=mode) for mode in MODES]
        seen[hook, rule] = " ".join(
            [await outcome(talk, "Bash", "make all", autoDecision="allow") for talk in talks]
        )
    assert seen == TABLE


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("Read", {"file_path": "<project>/a"}, "+mode +mode +mode +mode +mode +mode"),
        ("Read", {"file_path": "<home>/a"}, "?user ?user ?user ?user -mode +mode"),
        ("Write", {"file_path": "<project>/a"}, "?user +mode ?user +mode -mode +mode"),
        ("Write", {"file_path": "<project>/../a"}, "?user ?user ?user ?user -mode +mode"),
        ("Bash", {"command": "git status | head"}, "+mode +mode +mode +mode +mode +mode"),
        ("Bash", {"command": "mkdir -p a && touch a/b"}, "?user +mode ?user +mode -mode +mode"),
        ("TodoWrite", {}, "+mode +mode +mode +mode +mode +mode"),
        ("mcp__a__b", {}, "?user ?user ?user ?user -mode +mode"),
    ],
)
async def test_kinds_of_call_by_mode(box, start, tool, arguments, expected):
    talks = [await start({}, permissionMode=mode) for mode in MODES]
    assert " ".join([await outcome(talk, tool, box.expand(arguments)) for talk in talks]) == expected


async def test_what_no_allow_gives_away(box, start):
    (box.project / ".git").mkdir()
    (box.project / "link").symlink_to(".git")
    config = {**decides("allow"), "permissions": {"allow": ["Bash", "Write", "mcp__a"]}}
    talk = await start(config, permissionMode="bypassPermissions")
    files = [
        "a/../.git/config",
        "link/config",
        ".abacusai/config.json",
        ".Claude/x",
        "~/.bashrc",
        "~/.local/state/hook-lsp/trust.json",
    ]
    assert (
        await differences(
            talk, dict.fromkeys(files, "?") | {"git/x": "+", ".claude/worktrees/a/b": "+"}, "Write"
        )
        == {}
    )
    commands = [
        "rm -rf /", "rm -rf /usr", "rm -rf ~", 'rm -rf "$HOME/"', "rm -rf -- '<project>'",
        "rm -rf ..", "rm -rf *",
        "sudo /bin/rm -r ~/*", 'rm -rf "$DIR"/*', "echo $(rm -rf ~)", "bash -c 'rm -rf ~'",
        "cd .. && rm -r project",
        "echo x >> .bashrc", "(echo x) > link/config", "echo x | tee .git/config",
        "rm -- '<project>/.git/config'",
        "F=.envrc; echo x > $F", "sed -i s/a/b/ .mcp.json", "cp /tmp/.npmrc .", "cd .git; echo x > config",
    ]  # fmt: skip
    harmless = ["rm -rf build", "rm -rf /tmp/a/b", "cat .git/config", "cp .bashrc copy", "rm *.o"]
    assert await differences(talk, dict.fromkeys(commands, "?") | dict.fromkeys(harmless, "+")) == {}
    assert await outcome(talk, "mcp__a__b", {}, requiresConfirmation=True) == "?user"


async def test_a_deny_rule_matches_any_part(box, start):
    box.write("project/.env", "")
    rules = {"deny": ["Bash(curl *)", "Bash(git push *)", "Read(.env)", "Edit(secrets/**)"]}
    talk = await start({"permissions": rules}, permissionMode="bypassPermissions")
    denied = [
        "ls; curl a", "echo $(curl a)", "A=1 sudo -u b curl a", "/usr/bin/curl a",
        "sh -c 'curl a'", "eval 'curl a'",
        "{ curl a; }", "cat <(curl a)", "c\\url a", "X=curl; $X a", "git >out push", "cat .env",
        "cat .e*", "wc < .env",
        "rm -- '<project>/a/secrets/b'", "echo > secrets/b", "echo " + "a" * 11_000 + "; curl a",
    ]  # fmt: skip
    unsure = ["$X a", "git $(echo push)", "cat <<E\n`curl a`\nE", "{cu,}rl a"]
    fine = ["echo curl a", "git log $(date)", "for f in a; do echo $f; done", "echo .env"]
    assert (
        await differences(
            talk, dict.fromkeys(denied, "-") | dict.fromkeys(unsure, "?") | dict.fromkeys(fine, "+")
        )
        == {}
    )


async def test_an_allow_rule_must_cover_every_part(start):
    talk = await start(
        {"permissions": {"allow": ["Bash(npm test *)", "Bash(find *)", "Bash(git commit *)", "Edit(out/**)"]}}
    )
    allowed = [
        "npm test", "cd a && npm test 2>&1 | tail", "timeout 5 npm test",
        "NODE_ENV=test npm test", "npm test > out/log",
        "npm test >/dev/null", "git commit -m \"$(cat <<'E'\nfix; it\nE\n)\"",
    ]  # fmt: skip
    asked = [
        "npm test && make", "npm test $(make)", 'npm test "a `make`"', "sudo npm test",
        "env npm test", "xargs npm test", 'npm test "$(pwd)"',
        "LD_PRELOAD=x npm test", "PATH=.; npm test", "npm test > log", "(npm test) > log",
        "npm test <(make)", "npm testx",
        "find . -delete", "cat ../x", "cat ~/x", "git diff --output=x", "cd a && git status",
        "npm test '", "./npm test",
        "npm test <<E\n`make`\nE", "npm test &> log", "echo $((x[$(make)]))", "git branch -D a", "ls >& log",
    ]  # fmt: skip
    assert await differences(talk, dict.fromkeys(allowed, "+") | dict.fromkeys(asked, "?")) == {}


async def test_paths_are_resolved_before_they_are_judged(box, start):
    for name in ("project/src/a", "project/secrets/a", "home/deep/a"):
        box.write(name, "")
    for link, target in {"out": box.home / "deep", "hidden": "../secrets"}.items():
        (box.project / "src" / link).symlink_to(target)
    talk = await start({"permissions": {"allow": ["Edit(src/**)"], "deny": ["Read(secrets/**)"]}})
    expected = {
        "src/a": "+",
        "<project>/src/new/b": "+",
        "src/../a": "?",
        "src/out/a": "?",
        "src/out/../a": "?",
        "src/hidden/a": "-",
        "SRC/a": "?",
    }
    assert await differences(talk, expected, "Edit") == {}


@pytest.mark.parametrize(
    ("rules", "tool", "arguments", "expected"),
    [
        ({"allow": ["mcp__a"]}, "mcp__a__b", {}, "+rule"),
        ({"allow": ["mcp__a", "*", "mcp__*"]}, "mcp__ab__c", {}, "?user"),
        ({"deny": ["mcp__*"]}, "mcp__a__b", {}, "-rule"),
        (
            {"allow": ["WebFetch(domain:*.example.com)"]},
            "WebFetch",
            {"url": "https://a.b.Example.com./"},
            "+rule",
        ),
        (
            {"allow": ["WebFetch(domain:example.*)"]},
            "WebFetch",
            {"url": "https://example.com@example.a.test/"},
            "?user",
        ),
        ({"deny": ["Task(Explore)"]}, "Agent", {"subagent_type": "Explore"}, "-rule"),
        (
            {"ask": ["Bash(run_in_background:true)"]},
            "Bash",
            {"command": "ls", "run_in_background": True},
            "?user",
        ),
        ({"allow": ["Write(x)", "Edit"]}, "Write", {"file_path": "x"}, "?user"),
        ({"allow": ["Edit(x)"]}, "Write", {"file_path": "x"}, "+rule"),
    ],
)
async def test_other_forms_of_rule(start, rules, tool, arguments, expected):
    assert await outcome(await start({"permissions": rules}, "claude"), tool, arguments) == expected


async def test_claude_guards_edits_in_plan_mode_and_no_files_in_bypass(start):
    assert (
        await outcome(
            await start(decides("allow"), "claude", permissionMode="plan"), "Write", {"file_path": "a"}
        )
        == "?user"
    )
    assert (
        await outcome(
            await start({}, "claude", permissionMode="bypassPermissions"), "Write", {"file_path": ".bashrc"}
        )
        == "+mode"
    )


async def test_a_rewrite_meets_the_rules_again(start):
    rules = {"permissions": {"deny": ["Bash(curl *)"], "ask": ["Bash(wget *)"]}}
    for text, expected in {"curl a": "-rule", "wget a": "?user", "make": "+hook"}.items():
        for config in (
            decides("allow", updatedInput={"command": text}),
            answers(behavior="allow", updatedInput={"command": text}),
        ):
            assert await outcome(await start(config | rules)) == expected


async def test_the_prompt_shows_what_is_returned_and_who_asked(editor, start):
    rewritten = {"command": "make " + "x" * 9000 + " end", "timeout": 5}
    talk = await start(
        decides(
            "ask", permissionDecisionReason="It is slow", updatedInput=rewritten, additionalContext="note"
        )
    )
    editor.answers = ["Allow once"]
    result = await talk.authorize()
    [question] = editor.questions
    assert (result["toolInput"], result["context"]) == (rewritten, ["note"])
    assert [each.title for each in question.actions] == ["Allow once", "Deny"]
    for part in ("Bash", rewritten["command"], "timeout: 5", "It is slow", "The hook `cat <<'END'"):
        assert part in question.message


@pytest.mark.parametrize("answer", ["Deny", None, "Something else"])
async def test_anything_but_an_allow_refuses(editor, start, answer):
    editor.answers = [answer]
    result = await (await start({})).authorize()
    assert (result["allowed"], result["decidedBy"], result["continue"]) == (False, "user", True)


@pytest.mark.parametrize("how", ["session/interrupt", "session/close"])
async def test_a_waiting_prompt_is_withdrawn(editor, start, how):
    editor.answers = [never := asyncio.Future()]
    talk = await start({})
    pending = asyncio.create_task(talk.authorize())
    await eventually(lambda: editor.questions)
    await talk.call(how)
    assert ((await pending)["allowed"], (await pending)["continue"]) == (False, False)
    await eventually(never.cancelled)


async def test_permission_request_hooks_answer_the_prompt(start):
    allow = answers(behavior="allow")
    assert await outcome(await start(allow | {"permissions": {"ask": ["Bash"]}})) == "+hook"
    assert await outcome(await start(together(allow, decides("ask")), permissionMode="dontAsk")) == "+hook"
    assert await outcome(await start(allow, permissionMode="dontAsk")) == "-mode"
    assert await outcome(await start(allow), "mcp__a__b", {}, requiresConfirmation=True) == "?user"
    result = await (
        await start(together(allow, answers(behavior="deny", message="no", interrupt=True)))
    ).authorize()
    assert (result["allowed"], result["reason"], result["continue"]) == (False, "no", False)


async def test_a_refusal_in_auto_mode_honours_retry(start):
    talk = await start(hooks("PermissionDenied", says("PermissionDenied", retry=True)), permissionMode="auto")
    result = await talk.authorize(autoDecision="refuse")
    assert (result["allowed"], result["retry"], [each["event"] for each in result["verdicts"]]) == (
        False,
        True,
        ["PreToolUse", "PermissionDenied"],
    )


async def test_a_restriction_follows_a_link_that_is_made_later(box, start):
    box.write("home/dotfiles/keys/a", "")
    talk = await start({"permissions": {"allow": ["Read"], "deny": ["Read(~/keys/**)"]}})
    assert await differences(talk, {"~/dotfiles/keys/a": "+"}, "Read") == {}
    (box.home / "keys").symlink_to("dotfiles/keys")
    assert await differences(talk, {"~/dotfiles/keys/a": "-", "~/dotfiles/a": "+"}, "Read") == {}


async def test_a_restriction_ignores_the_case_of_its_anchor(box, start):
    rules = {"allow": ["Read", "Write"], "deny": ["Read(~/keys/**)", "Read(src/a)"]}
    talk = await start({"permissions": rules})
    expected = {"../HOME/keys/a": "-", "../Project/src/a": "-", "../HOME/a": "+"}
    assert await differences(talk, expected, "Read") == {}
    assert await differences(talk, {"../HOME/.local/state/hook-lsp/trust.json": "?"}, "Write") == {}


@pytest.mark.parametrize("host", ["abacus", "claude"])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("Write", {"file_path": "a"}),
        ("Write", {"file_path": "a [1] (b)\\c* "}),
        ("Bash", {"command": "make > log"}),
        ("Bash", {"command": "cat <home>/a"}),
        ("Bash", {"command": "touch <home>/a"}),
    ],
)
async def test_always_allow_holds_in_a_linked_project(box, editor, start, host, tool, arguments):
    box.project.rename(box.root / "real")
    box.project.symlink_to("real")
    talk, editor.answers = await start({}, host), ["Always allow"]
    assert (await talk.authorize(tool, box.expand(arguments)))["decidedBy"] == "user"
    assert await outcome(talk, tool, box.expand(arguments)) == "+rule"


@pytest.mark.parametrize("command", ["git push", "cp -r a b", "(make)", "make > .envrc", "rm *.o"])
async def test_no_rule_is_suggested_that_would_not_hold(box, start, command):
    config = hooks("PermissionRequest", "cat > '<project>/seen'")
    talk = await start(config | {"permissions": {"ask": ["Bash(git push *)"]}})
    assert await outcome(talk, "Bash", command) == "?user"
    assert not json.loads((box.project / "seen").read_text()).get("permission_suggestions")
