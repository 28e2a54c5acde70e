"""What people stored with 0d462d4 still opens. That release wrote the data here: never regenerate it."""

import json
from pathlib import Path

import pytest
from pygls.uris import to_fs_path


def stored(name):
    return json.loads(Path(__file__).with_name(name).read_text())


def write(box, files):
    for name, content in files.items():
        box.write(name, content)


@pytest.mark.parametrize("host", ["abacus", "claude", "hipmmcode"])
def test_granted_trust_stays_granted_until_a_script_changes(box, host):
    write(box, stored(f"trust-{host}.json"))
    lines = map(str.strip, box.cli("trust", stdin="n\n").out.splitlines())
    # That release ignored the mode, so nobody has agreed to it. The hooks run without it.
    assert [each for each in lines if each.startswith(("+", "-"))] == ['+ defaultMode "acceptEdits"']
    box.cli("run", "Stop", "--host", host)
    assert box.ran() == ["stop"]

    box.write("project/hooks/check.py", "print()\n")
    box.cli("run", "Stop", "--host", host)
    assert box.ran() == ["stop"]


def test_preferences_give_the_same_findings(box):
    preferences = stored("preferences.json")
    write(box, preferences["files"])
    for name, expected in preferences["findings"].items():
        assert [[each["code"], each["severity"]] for each in box.findings(name)] == expected


async def test_saved_samples_are_found_and_used(box, editor):
    async def sample_of(document):
        [edit] = await editor.lenses(document, "Edit sample")
        return Path(to_fs_path(await editor.execute(edit)))

    for sample in stored("samples.json"):
        # A sample's name depends on the hook file's path, so that file is an unsaved one at a fixed path.
        path = box.write(sample["path"], sample["text"])
        assert await sample_of(editor.type(f"/released/{sample['file']}", sample["hooks"])) == path
        assert path.read_text() == box.expand(sample["text"])

        document = editor.save(f"home/{sample['file']}", sample["hooks"])
        path.replace(await sample_of(document))
        box.write("project/ran", "")
        await editor.execute(*await editor.lenses(document))
        given = json.loads((box.project / "ran").read_text())
        assert given == given | json.loads(box.expand(sample["text"]))
        assert "edited" in json.dumps(given)
