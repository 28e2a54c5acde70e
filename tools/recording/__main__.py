"""Records conformance cases from the real agents, and replays the recorded ones."""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from tools.recording.agent import ROOT
from tools.recording.cases import AGENTS, observe, read_cases

CONFORMANCE = ROOT / "tests/conformance"


def record(path: Path, case: Json) -> None:
    head, cases = read_cases(path)
    if head["host"] not in AGENTS:
        raise InputError(f"Only {' and '.join(AGENTS)} can be recorded, and {path} is for {head['host']}.")
    if not case.get("name") or any(each["name"] == case["name"] for each in cases):
        raise InputError(f"The case needs a `name` that is new in {path}.")
    if "check" in case and "line" not in case.get("expect", {}):
        raise InputError("A `check` case needs `expect.line`: the line of the mistake.")
    case["expect"] = case.get("expect", {}) | observe(head, case)
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(case), file=file)
    print(json.dumps(case["expect"]))


def drift(paths: list[Path], sample: int | None) -> bool:
    """Prints each recorded case that the installed agent answers differently. True if there is one."""
    drifted = False
    for path in paths:
        head, cases = read_cases(path)
        if head["host"] not in AGENTS or not head["source"].startswith("recorded"):
            print(f"{path.stem}: skipped, as it was not recorded")
            continue
        chosen = random.Random(0).sample(cases, min(sample, len(cases))) if sample else cases
        agreed = 0
        for case in chosen:
            differences = _differences(head, case)
            agreed += not differences
            for each in differences:
                print(f"{path.stem}: {json.dumps(case['name'])}: {each}", flush=True)
        print(f"{path.stem}: {agreed} of {len(chosen)} agree", flush=True)
        drifted |= agreed < len(chosen)
    return drifted


def _differences(head: Json, case: Json) -> list[str]:
    try:
        seen = observe(head, case)
    except (InputError, subprocess.TimeoutExpired) as error:
        return [f"could not be played: {error}"]
    return [
        f"{key} was {json.dumps(value)}, and is {json.dumps(seen[key]) if key in seen else 'not observed'}"
        for key, value in case["expect"].items()
        if key != "line" and seen.get(key, ...) != value
    ]


def record_payloads(host: str) -> None:
    source = f"recorded from {HOSTS[host].title} {AGENTS[host].version()}"
    text = json.dumps({"source": source, **AGENTS[host].payloads()}, indent=1)
    (CONFORMANCE / "payloads" / f"{host}.json").write_text(text + "\n", encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.recording", description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    verbs.add_parser("case", help="record the case on stdin, and add it to a file").add_argument(
        "file", type=Path
    )
    verbs.add_parser("payloads", help="record what each event sends").add_argument("host", choices=AGENTS)
    replay = verbs.add_parser("drift", help="show the cases that an agent now answers differently")
    replay.add_argument("files", type=Path, nargs="*")
    replay.add_argument("--sample", type=int, help="play only this many cases of each file")
    options = parser.parse_args()
    try:
        if options.verb == "drift":
            return drift(options.files or sorted(CONFORMANCE.glob("cases/*.jsonl")), options.sample)
        if options.verb == "case":
            record(options.file, json.load(sys.stdin))
        else:
            record_payloads(options.host)
    except (InputError, OSError, json.JSONDecodeError, subprocess.TimeoutExpired) as error:
        parser.exit(2, f"{error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
