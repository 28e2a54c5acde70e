"""The programs that tests need from this machine. One counts as present only if it runs."""

import os
import re
import shutil
import subprocess
import tempfile
from functools import cache

import pytest

IN_CI = bool(os.environ.get("CI"))
_PROBES = {"ps": ("-p", "1")}
"""The arguments for a program that may have no `--version`."""


def needs(program, package, at_least=()):
    """The program's path. Unless it runs and is recent enough, the test is skipped, and in CI it fails."""
    found = shutil.which(program)
    if found is None:
        missing(f"{program} is not on PATH: install {package}")
    if problem := why_unusable(found, at_least):
        missing(f"{problem}: install {package}")
    return found


def missing(advice):
    (pytest.fail if IN_CI else pytest.skip)(advice)


def why_unusable(path, at_least=()):
    try:
        done = _try(path, os.environ["PATH"])
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{path} does not run ({error})"
    if done.returncode != 0:
        said = (done.stderr or done.stdout).strip().partition("\n")[0]
        return f"{path} does not run ({said or f'exit code {done.returncode}'})"
    version = re.search(r"\d+(\.\d+)+", done.stdout)
    if at_least and not (version and tuple(map(int, version[0].split("."))) >= at_least):
        return f"{path} is version {version[0] if version else 'unknown'}"
    return None


@cache
def _try(path, search_path):
    """Runs it as a test will. A version manager's shim may work only with the user's home and variables."""
    with tempfile.TemporaryDirectory() as home:
        return subprocess.run(
            [path, *_PROBES.get(os.path.basename(path), ["--version"])],
            env={"PATH": search_path, "HOME": home},
            cwd=home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
        )
