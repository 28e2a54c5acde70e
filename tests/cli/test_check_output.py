from tests.support import ABACUS, CLAUDE, command, hooks, together


def fingerprints(box):
    results = box.cli("check", "--format", "sarif").json["runs"][0]["results"]
    return [each["partialFingerprints"]["hookLsp/v1"] for each in results]


def test_text_folds_repeats_and_the_other_formats_keep_each(box):
    handlers = [command(f"no-such-runner {each}", timeout=each) for each in (5000, 5001, 90000)]
    box.write(CLAUDE, hooks("Stop", *handlers))
    box.write(ABACUS, hooks("Stop", handlers[0]))
    out = box.cli("check").out
    assert (out.count("[missing-program]"), out.count("is not on this machine's PATH")) == (1, 1)
    assert "  And 3 more like it:\n    .claude/settings.json:8, 13, 18\n" in out
    assert out.count("[timeout-unit]") == 1
    assert "For 90,000 ms, write 90.\n      .claude/settings.json:19\n" in out
    assert ": 4 warnings, 4 information." in out
    assert len(box.cli("check", "--format", "json").json["findings"]) == len(fingerprints(box)) == 8
    assert box.cli("check", "--format", "github").out.count("title=hook-lsp timeout-unit") == 4


def test_different_causes_are_not_folded(box):
    box.write(CLAUDE, together(hooks("Stopp", "true"), hooks("Setupp", "true"), hooks("Stop", "x-1", "x-2")))
    out = box.cli("check").out
    assert (out.count("[unknown-event]"), out.count("[missing-program]")) == (2, 2)


def test_github_is_told_what_was_not_checked(box):
    box.write(CLAUDE, hooks("Stop", {"type": "prompt", "prompt": "Is it done?"}))
    assert box.cli("check", "--format", "github").out == (
        "::notice file=.claude/settings.json,line=6,title=hook-lsp not checked::"
        "The answer of this prompt handler comes from a model.\n"
    )


def test_a_fingerprint_stays_with_its_finding(box):
    def group(line, matcher):
        return hooks("PostToolUse", command(line, timeout=30000), matcher=matcher)

    groups = [group("true", "Bash"), group("date", "Bash"), group("true", "Edit")]
    box.write(CLAUDE, together(*groups))
    before = fingerprints(box)
    box.write(CLAUDE, together(group("pwd", "Bash"), *groups[::-1]))
    new, *after = fingerprints(box)
    assert after == before[::-1]
    assert len({new, *after}) == 4
    box.write(CLAUDE, '{"a": [1,], "b": [1,], "a": [1,]}')
    assert len(set(same := fingerprints(box))) == len(same) >= 3


def test_sarif_names_its_schema_and_doubles_braces(box):
    box.write(CLAUDE, hooks("{0}", "true"))
    log = box.cli("check", "--format", "sarif").json
    assert log["$schema"].endswith("/sarif-schema-2.1.0.json")
    assert '"{{0}}"' in log["runs"][0]["results"][0]["message"]["text"]
