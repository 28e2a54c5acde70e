"""The recorded cases that have a `call`."""

import json
from pathlib import Path

import pytest

from tools.recording.cases import read_cases


def recordings(*patterns):
    """A parameter set for the calls that were recorded under one set of files and one mode."""
    for path in sorted(x for each in patterns for x in (Path(__file__).parent / "cases").glob(each)):
        head, cases = read_cases(path)
        groups = {}
        for case in cases:
            groups.setdefault((json.dumps(case["files"]), case.get("mode", "default")), []).append(case)
        for number, ((files, mode), group) in enumerate(groups.items()):
            yield pytest.param(head, json.loads(files), mode, group, id=f"{path.stem}-{number}")


def lay_out(box, head, files):
    for name, content in (head["files"] | files).items():
        box.write(name, content)
    for name, target in head.get("links", {}).items():
        (box.root / name).symlink_to(box.root / target)
