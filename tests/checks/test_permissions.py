import json

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.support import ABACUS, CLAUDE, ROOT
from tools.recording.cases import read_cases

LOCAL = "project/.claude/settings.local.json"
USER = "home/.claude/settings.json"
RECORDED = read_cases(ROOT / "tests/conformance/cases/claude-rules-faulty.jsonl")[1]


@pytest.fixture
def found(box):
    def found(permissions, name=CLAUDE, /, **settings):
        path = box.write(name, settings | ({"permissions": permissions} if permissions else {}))
        return check(load(identify(path, text := path.read_text()), text)).findings

    return found


def fixed(box, finding, name=CLAUDE):
    return json.loads(apply((box.root / name).read_text(), finding.fixes[0].edits))


@pytest.mark.parametrize("case", [x for x in RECORDED if "finding" in x], ids=lambda case: case["name"])
def test_a_rule_is_reported_just_where_the_real_host_does_not_follow_it(found, case):
    permissions = case["files"][LOCAL]["permissions"]
    is_followed = case["expect"]["outcome"] == ("allow" if "allow" in permissions else "block")
    assert [each.code for each in found(permissions)] == ([] if is_followed else [case["finding"]])


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Raed(secrets/**)", ["Read(secrets/**)"]),
        ("Bash(echo *", ["Bash(echo *)"]),
        ("Bash(dir a\\)", ["Bash(dir a\\\\)"]),
        ("git push", ["Bash(git push *)"]),
        ("head", ["Bash(head *)"]),
        ("Git(push *)", ["Bash(git push *)"]),
        ("Bash:*", ["Bash"]),
        ("Edit|Write", ["Edit", "Write"]),
        ("run_shell_command(rm *)", ["Bash(rm *)"]),
        ("mcp_notes", ["mcp__notes"]),
        ("mcp__notes__.*", ["mcp__notes__*"]),
        ("write(/etc/*.{conf,d})", ["Edit(//etc/*.conf)", "Edit(//etc/*.d)"]),
        ("Read(${HOME}/.aws/**)", ["Read(~/.aws/**)"]),
        ("Read(~/)", ["Read(~/**)"]),
        ("Edit(/)", ["Edit(/**)"]),
        ("Read(<project>/a)", ["Read(/<project>/a)"]),
        ("Bash(git (push|rebase) *)", ["Bash(git push *)", "Bash(git rebase *)"]),
        ("Bash(curl *|sh)", ["Bash(curl * | sh)"]),
        ("Bash(git push:* --force)", ["Bash(git push * --force)"]),
        ("Bash(*DROP TABLE:*)", ["Bash(*DROP TABLE*)"]),
        ("Bash(git push: *)", ["Bash(git push *)"]),
        ("Bash(rm:-r:*)", ["Bash(rm -r:*)"]),
        ("WebFetch(https://example.org/docs)", ["WebFetch(domain:example.org)"]),
        ("Task(Plan, Explore)", ["Task(Plan)", "Task(Explore)"]),
    ],
)
def test_a_fix_leaves_sound_rules_in_the_same_place(box, found, wrong, right):
    [finding] = found({"deny": ["Skill(a)", wrong, "Skill(b)"]})
    assert finding.severity in ("error", "warning")
    assert finding.disables is None
    after = fixed(box, finding)["permissions"]
    assert after == box.expand({"deny": ["Skill(a)", *right, "Skill(b)"]})
    assert found(after) == []


@pytest.mark.parametrize(
    ("permissions", "safe"),
    [
        ({"deny": ["bash(git *)"]}, True),
        ({"deny": ["Bash (git *)"]}, True),
        ({"Deny": ["Bash(git *)"]}, True),
        ({"deny": ["Bsah(git *)"]}, False),
        ({"ask": ["bash(git push)"]}, False),
        ({"allow": ["bash(git *)"]}, False),
        ({"Allow": ["Bash(git *)"]}, False),
        ({"DefaultMode": "acceptEdits"}, False),
    ],
)
def test_no_fix_that_can_widen_what_is_allowed_is_safe(found, permissions, safe):
    assert [fix.safe for each in found(permissions) for fix in each.fixes] == [safe]


SAVED = [
    "Bash(done)",
    "Bash(do)",
    "Bash(for f in *.md)",
    "Bash(command:*)",
    "Bash(npm run test:*)",
    "Bash(npm run db:* -- --force)",
    "Bash(ls src/*.ts:*)",
    "Bash(mkdir -p src/{a,b})",
    "Bash(grep -E 'a|b' *)",
    "Bash(tail -5 log|head -1)",
    "Bash(Signed-off-by: A <a@example.org>)",
    "Bash(git commit -m \"$(cat <<'EOF'\nCall Read(a), Edit(b)\nEOF\n)\")",
    'Bash(python3 -c "print\\(1\\)")',
    "Bash(awk {print)",
    "Bash(echo " + "(a) " * 2000 + ")",
    "Read(//c/Users/a/**)",
    "Read(C:\\Users\\a/**)",
    "Read(app/\\[id\\]/**)",
    "Skill(tools:review)",
    "WebFetch(domain:localhost)",
    "WebSearch",
    "mcp__plugin_a_b-c__do-it",
    "SlashCommand(/review:*)",
    "NewerTool",
    "// Git",
]
GUARDS = [
    *("*", "mcp__*", "mcp__a", "mcp__a__b(env:prod)", "Cd(~/a/**)", "MultiEdit", "LS", "KillBash", "my_tool"),
    *("Bash(:(){ :|:& };:)", "Bash(rm -rf /*:*)", "Bash(rm -rf .*)", "Bash(curl * | sh)", "Bash(yarn)"),
    *("Bash(run_in_background:true)", "Bash(rake db:drop)", "Agent(model:opus)", "Edit(/src/**)", "Write(*)"),
]


@pytest.mark.parametrize("name", [CLAUDE, LOCAL, ABACUS])
@pytest.mark.parametrize("permissions", [{"allow": SAVED}, {"deny": GUARDS}, {"newerSwitch": True}])
def test_odd_rules_that_are_sound_get_nothing(found, name, permissions):
    assert [each.message for each in found(permissions, name)] == []


def test_abacus_keeps_its_own_forms_and_its_typos_are_warnings(found):
    own = {"strictness": "strict", "allow": ["Bash(if (a", "Write(src/**)", "Read(/tmp/**)", "Browser"]}
    assert found(own, ABACUS, permissionMode="YOLO", additionalDirectories=["/tmp"]) == []
    findings = found({"deny": ["Raed(a)", "Bash(rm *"], "aks": ["Edit"]}, ABACUS)
    assert [each.severity for each in findings] == ["warning"] * 3


def test_a_tool_of_your_own_is_respected(box):
    config = {"permissions": {"deny": ["Deploy", "Reap"]}}
    assert [each["code"] for each in box.findings(CLAUDE, config)] == ["unknown-tool"] * 2
    box.write("project/.hook-lsp.toml", 'tools = ["Deploy", "Reap"]\n')
    assert box.findings(CLAUDE) == []


@pytest.mark.parametrize(
    ("permissions", "name", "severity"),
    [
        ({"deny": ["Write(a/**)"]}, CLAUDE, "error"),
        ({"deny": [{"tool": "Bash"}]}, CLAUDE, "error"),
        ({"deny": ["Agent(review-*)"]}, CLAUDE, "warning"),
        ({"allow": ["Write(a/**)"]}, CLAUDE, "warning"),
        ({"deny": ["Write(a/**)", "Edit(./a/**)"]}, CLAUDE, "hint"),
        ({"deny": ["Write(a/**)", "Read(a/**)"]}, CLAUDE, "hint"),
        ({"ask": ["Write(a/**)", "Read(a/**)"]}, CLAUDE, "error"),
        ({"allow": ["Read(/tmp/**)"]}, CLAUDE, "warning"),
        ({"allow": ["Read(/tmp/**)"]}, LOCAL, "hint"),
        ({"allow": ["Bash(dir a\\)"]}, LOCAL, "hint"),
        ({"allow": ["Bash(dir *"]}, LOCAL, "warning"),
        ({"deny": ["Read(/tmp/**)"]}, LOCAL, "warning"),
    ],
)
def test_the_severity_follows_what_is_lost(found, permissions, name, severity):
    assert [each.severity for each in found(permissions, name)] == [severity]


def test_one_slash_is_right_where_the_project_has_that_folder(box, found):
    box.write("project/tmp/a", "")
    assert found({"deny": ["Read(/tmp/**)"]}) == []
    [finding] = found({"deny": ["Read(/tmp/**)"]}, USER)
    assert "starts at the folder of this file" in finding.message


@pytest.mark.parametrize(
    ("allow", "deny", "is_useless"),
    [
        ("Bash(git push origin *)", "Bash(git push:*)", True),
        ("Bash(git:*)", "Bash(git *)", True),
        ("Bash(git push -f)", "Bash(* -f*)", True),
        ("Bash(git *)", "Bash(git push *)", False),
        ("Bash(git*)", "Bash(git *)", False),
        ("Bash(git push *)", "Bash(git push)", False),
        ("Bash(git push *)", "Bash(git * *)", False),
        ("Bash(git *)", "Bash(git * *)", False),
        ("Bash", "Bash(rm *)", False),
        ("Task(Plan)", "Agent", True),
        ("mcp__a__b", "mcp__a", True),
        ("mcp__a", "mcp__*", True),
        ("mcp__a", "mcp__a__b*", False),
        ("mcp__ab__c", "mcp__a", False),
        ("Edit(src/keys/*.pem)", "Edit(keys/**)", True),
        ("Edit(/src/a/**)", "Edit(/<project>/src/**)", True),
        ("Read(~/.ssh/config)", "Read(~/.ssh/**)", True),
        ("Read(a[12])", "Read(a[12])", True),
        ("Read(*.pem)", "Read(/*.pem)", False),
        ("Read(src/**/a)", "Read(src/*/a)", False),
        ("Read(src/*)", "Read(src/?)", False),
        ("Read(~/a/.env)", "Read(.env)", False),
        ("Read(src/**)", "Read(*.pem)", False),
        ("WebFetch(domain:a.b.example.org)", "WebFetch(domain:*.example.org)", True),
        ("WebFetch(domain:example.org)", "WebFetch(domain:*.example.org)", False),
        ("WebFetch(domain:*.example.org)", "WebFetch(domain:**.example.org)", False),
    ],
)
def test_an_allow_is_useless_only_if_all_of_it_is_denied(found, allow, deny, is_useless):
    assert [x.code for x in found({"allow": [allow], "deny": [deny]})] == ["shadowed-rule"] * is_useless


def test_a_dead_deny_hides_no_allow(found):
    findings = found({"allow": ["Bash(git a b)"], "deny": ["Bash(git *:*)"]})
    assert [each.code for each in findings] == ["dead-pattern"]


@pytest.mark.parametrize(
    ("allowing", "denying", "severities"),
    [
        (LOCAL, CLAUDE, ["warning"]),
        (LOCAL, USER, ["warning"]),
        (CLAUDE, USER, ["information"]),
        (USER, "managed/managed-settings.json", ["warning"]),
        (USER, CLAUDE, []),
    ],
)
def test_a_deny_in_another_file(box, found, allowing, denying, severities):
    other = box.write(denying, {"permissions": {"deny": ["Bash(git *)"]}})
    findings = found({"allow": ["Bash(git push *)"]}, allowing)
    assert [each.severity for each in findings] == severities
    assert all((each.related[0].path, each.related[0].line) == (other, 3) for each in findings)


@pytest.mark.parametrize(
    "config",
    [
        {"permissions": {"denny": ["Edit", "Read"]}},
        {"permissions": {"deny": ["Edit"], "disallowedTools": ["Read"]}},
        {"permission": {"deny": ["Edit", "Read"]}},
        {"deny": ["Edit", "Read"]},
        {"deny": ["Edit", "Read"], "permissions": {}},
        {"deny": ["Read"], "permissions": {"deny": ["Edit"]}},
        {"disallowedTools": ["Edit", "Read"]},
    ],
)
def test_rules_under_another_key_are_moved(box, found, config):
    [finding] = found(None, **config)
    assert (finding.code, finding.severity) == ("unread-permissions", "error")
    assert fixed(box, finding) == {"permissions": {"deny": ["Edit", "Read"]}}


def test_a_half_typed_rule_has_only_its_syntax_error(box):
    findings = box.findings(CLAUDE, '{"permissions": {"deny": [\n"Bash(git\n]}}')
    assert [each["code"] for each in findings] == ["syntax-error"]
