import codecs
import json
import re

import pytest

from tests.support import ABACUS, ABACUS_USER, BASH, CLAUDE, CLAUDE_USER, command, hooks, script, together

HIPMMCODE = "project/.hipmmcode/settings.json"
FILES = {"claude": CLAUDE, "abacus": ABACUS, "hipmmcode": HIPMMCODE}
GUARD = hooks("PreToolUse", "echo no >&2; exit 2", matcher="Bash")


def bring(box, source, target, content=None, *flags):
    if content is not None:
        box.write(FILES[source], content)
    return box.cli("import", "--from", source, "--to", target, *flags)


def saved(box, name):
    return json.loads((box.root / name).read_bytes())


def test_an_imported_guard_blocks_once_it_is_trusted(box):
    box.write(CLAUDE, GUARD)
    assert box.cli("trust", "--yes").code == 0
    done = box.process("import", "--from", "claude", "--to", "abacus")
    assert done.code == 0
    assert '+        "matcher": "Bash",' in done.out
    assert "Added 1 hook to .abacusai/config.json; 0 already there, 0 left behind." in done.out
    assert saved(box, ABACUS) == GUARD
    untrusted = box.cli("run", "PreToolUse", "--host", "abacus", "--tool", "Bash", "--command", "ls")
    assert untrusted.code != 2
    assert box.verdict("PreToolUse", BASH, "--host", "abacus")["decision"] == "block"


def test_a_dry_run_shows_the_diff_and_writes_nothing(box):
    done = bring(box, "claude", "abacus", GUARD, "--dry-run")
    assert "+++ .abacusai/config.json" in done.out
    assert "Would add 1 hook" in done.out
    assert not (box.project / ".abacusai").exists()


@pytest.mark.parametrize(
    ("source", "target", "matcher", "translated"),
    [
        ("claude", "abacus", "Edit, Write", "Edit, Write"),
        ("claude", "abacus", "Edit|NotebookEdit|mcp__a__b", "Edit|NotebookEdit|mcp__a__b"),
        ("claude", "abacus", "mcp__github__.*", "mcp__github__.*"),
        ("claude", "hipmmcode", "Bash", "^Bash$"),
        ("claude", "hipmmcode", "Edit, Write", "^(FileEdit|FileWrite)$"),
        ("claude", "hipmmcode", "Read|Write", "^(Read|FileWrite)$"),
        ("claude", "hipmmcode", "^Write$|^mcp__fs", "^Write$|^mcp__fs|^FileWrite$"),
        ("claude", "hipmmcode", ".*", ".*"),
        ("abacus", "hipmmcode", "*", "*"),
        ("hipmmcode", "claude", "FileEdit|FileWrite", "Edit|Write"),
        ("hipmmcode", "claude", "File", "Edit|Write"),
        ("hipmmcode", "claude", "^(?:Bash|FileEdit)$", "Bash|Edit"),
        ("hipmmcode", "claude", "mcp__github", "mcp__github.*"),
        ("hipmmcode", "claude", "FileEdit|mcp__fs", "^Edit$|mcp__fs.*"),
        ("hipmmcode", "abacus", "^File.*", "^File.*|^(Edit|Write)$"),
    ],
)
def test_a_matcher_selects_the_same_tools_and_no_import_repeats_it(box, source, target, matcher, translated):
    bring(box, source, target, hooks("PostToolUse", "true", matcher=matcher))
    assert saved(box, FILES[target]) == hooks("PostToolUse", "true", matcher=translated)
    before = [(box.root / FILES[host]).read_bytes() for host in (source, target)]
    for again in (bring(box, source, target), bring(box, target, source)):
        assert "Added 0 hooks" in again.out
        assert "1 already there" in again.out
    assert [(box.root / FILES[host]).read_bytes() for host in (source, target)] == before


@pytest.mark.parametrize(
    ("source", "target", "handler", "translated"),
    [
        ("abacus", "claude", command('ls "$ABACUS_PROJECT_DIR"'), command('ls "$CLAUDE_PROJECT_DIR"')),
        ("claude", "abacus", command('ls "$CLAUDE_PROJECT_DIR"'), command('ls "$CLAUDE_PROJECT_DIR"')),
        (
            "hipmmcode",
            "abacus",
            command("ls", args=["${HIPMMCODE_PROJECT_DIR}/a", "MY_HIPMMCODE_PROJECT_DIR"]),
            command("ls", args=["${ABACUS_PROJECT_DIR}/a", "MY_HIPMMCODE_PROJECT_DIR"]),
        ),
        ("claude", "hipmmcode", command("true", if_="Edit(*.ts)"), command("true", if_="FileEdit(*.ts)")),
        ("claude", "abacus", command("true", asyncRewake=True), command("true", async_=True)),
        ("claude", "abacus", command("true", once=True), command("true")),
        ("claude", "abacus", command("true", note="Привет \ud800"), command("true", note="Привет \ud800")),
    ],
)
def test_a_handler_is_translated_and_does_not_come_back(box, source, target, handler, translated):
    assert bring(box, source, target, hooks("PostToolUse", handler)).code == 0
    assert saved(box, FILES[target]) == hooks("PostToolUse", translated)
    assert "Added 0 hooks" in bring(box, target, source).out


def test_a_longer_default_timeout_is_written_out(box):
    bring(box, "abacus", "claude", hooks("UserPromptSubmit", "true"))
    listed = box.cli("list", "--trust", "--format", "json").json["hooks"]
    assert len(listed) == 2
    assert len({hook["timeout"] for hook in listed}) == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (hooks("FileChanged", "true"), "Abacus.AI never fires FileChanged."),
        (hooks("Stop", {"type": "prompt", "prompt": "Done?"}), 'runs no "prompt" handlers'),
        (hooks("PostToolUse", "true", matcher="(Edit"), "not a valid regular expression"),
        (hooks("PostToolUse", "true", matcher="|"), "names nothing"),
        (hooks("Stop", {"type": "command"}), '"command" is missing'),
        (hooks("Stop", "true", disableAllHooks=True), "It is switched off."),
    ],
)
def test_what_cannot_run_there_is_listed_and_left(box, content, reason):
    done = bring(box, "claude", "abacus", content)
    assert done.code == 0
    assert "Not carried over\n  .claude/settings.json:" in done.out
    assert reason in done.out
    assert not (box.root / ABACUS).exists()


@pytest.mark.parametrize(
    ("source", "target", "content", "note"),
    [
        ("claude", "hipmmcode", hooks("Stop", "true"), "a Stop hook cannot block"),
        ("claude", "abacus", hooks("Stop", 'echo "$CLAUDE_EFFORT"'), "reads $CLAUDE_EFFORT, which Abacus.AI"),
        ("claude", "abacus", hooks("Stop", 'echo "$TEAM"', env={"TEAM": "a"}), "reads $TEAM"),
        ("abacus", "claude", hooks("Stop", command("true", once=True)), '"once"'),
        ("abacus", "claude", hooks("Stop", "cat <<< done"), "[bash-syntax]"),
        ("abacus", "claude", hooks("Stop", '"$ABACUS_PROJECT_DIR"/a.sh'), "a.sh reads $ABACUS_PROJECT_DIR"),
        ("claude", "hipmmcode", hooks("PostToolUse", '"$CLAUDE_PROJECT_DIR"/a.sh'), "a.sh mentions Write"),
    ],
)
def test_what_will_differ_is_said(box, source, target, content, note):
    box.write("project/a.sh", script('#!/bin/sh\ngrep Write > "$ABACUS_PROJECT_DIR/log"\n'))
    done = bring(box, source, target, content)
    assert note in re.split("Carried over with a warning|Would not work in", done.out, maxsplit=1)[1]
    assert "Added 1 hook" in done.out


def test_the_target_keeps_all_that_it_has_and_how_it_is_written(box):
    own = together(hooks("PreToolUse", "echo own", matcher="Read"), {"hooks": {"Stop": []}, "модель": 1.50})
    text = json.dumps(own, indent="\t", ensure_ascii=False).replace("\n", "\r\n").replace("1.5", "1.50")
    path = box.write(ABACUS, codecs.BOM_UTF8 + text.encode())
    incoming = together(GUARD, hooks("PreToolUse", "echo second"), hooks("Stop", "true"))
    assert "Added 3 hooks" in bring(box, "claude", "abacus", incoming).out
    merged = json.dumps(together(own, incoming), indent="\t", ensure_ascii=False)
    assert path.read_bytes() == codecs.BOM_UTF8 + merged.replace("\n", "\r\n").replace("1.5", "1.50").encode()


def test_a_hook_that_a_wider_one_covers_is_not_added(box):
    box.write(ABACUS, hooks("PostToolUse", command("true", timeout=5), matcher="Edit|Write"))
    incoming = [hooks("PostToolUse", "true", matcher=matcher) for matcher in ("Write", "Bash", "Bash")]
    done = bring(box, "claude", "abacus", together(*incoming))
    assert "Added 1 hook to .abacusai/config.json; 2 already there" in done.out
    assert 'there already with another "timeout"' in done.out
    assert [group["matcher"] for group in saved(box, ABACUS)["hooks"]["PostToolUse"]] == [
        "Edit|Write",
        "Bash",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"model": "a",,', "Fix that first"),
        (b'// mine\n{"model": "a"}', "Fix that first"),
        (b"[1]", "must contain an object"),
        (b'{"hooks": ["mine"]}', '"hooks" is not an object'),
        (b'{"hooks": {"PreToolUse": "mine"}}', '"PreToolUse" is not an array'),
        (b'{"name": "caf\xe9"}', "not valid text"),
    ],
)
def test_a_target_that_cannot_be_merged_into_is_left_alone(box, content, cause):
    path = box.write(ABACUS, content)
    done = bring(box, "claude", "abacus", GUARD)
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert path.read_bytes() == content


def test_personal_hooks_are_imported_only_when_asked(box):
    box.write(CLAUDE_USER, hooks("Stop", "echo user")).chmod(0o600)
    box.write("project/.claude/settings.local.json", hooks("Stop", "echo local"))
    done = bring(box, "claude", "abacus", GUARD)
    assert "which --local imports" in done.out
    assert "which --user imports" in done.out
    assert saved(box, ABACUS) == GUARD
    bring(box, "claude", "abacus", None, "--local")
    bring(box, "claude", "abacus", None, "--user")
    assert saved(box, ABACUS) == together(GUARD, hooks("Stop", "echo local"))
    assert saved(box, ABACUS_USER) == hooks("Stop", "echo user")
    assert (box.root / ABACUS_USER).stat().st_mode & 0o777 == 0o600


def test_a_request_that_makes_no_sense_names_the_cause(box):
    assert "There is no" in bring(box, "claude", "abacus").err
    assert "the same host" in bring(box, "claude", "claude", GUARD).err
    assert "Abacus.AI has no local settings file" in bring(box, "abacus", "claude", None, "--local").err
    (box.project / ".abacusai").mkdir()
    (box.root / ABACUS).symlink_to(box.root / CLAUDE)
    assert "are the same file" in bring(box, "claude", "abacus").err


def test_the_hooks_of_installed_plugins_are_said_to_stay(box):
    box.write("home/.codex/config.toml", '[plugins."g@m"]\n')
    box.write("home/.codex/plugins/cache/m/g/local/.codex-plugin/plugin.json", {"name": "g"})
    box.write("home/.codex/plugins/cache/m/g/local/hooks/hooks.json", GUARD)
    assert "The plugin g has 1 hook" in bring(box, "codex", "claude", None, "--user").out
