"""The package as a stranger gets it: built, installed far from the checkout, and run."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from hook_lsp import __version__
from hook_lsp.recipes.catalog import RECIPES
from tests.client import start_editor
from tests.support import CLAUDE, INDEX, ROOT, hooks, needs

TOOLS = Path(sys.executable).parent
ADVICE = "it, such as with `micromamba create --channel conda-forge python={}`"


def succeed(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a commit of the checkout would hold, and the litter that git ignores."""
    folder, git = tmp_path_factory.mktemp("repository"), needs("git", "git")
    if not (ROOT / ".git").exists():
        pytest.skip("these tests need a git checkout")
    names = succeed(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for name in ("vscode-extension/node_modules/a", "tests/agents/node_modules/a", "hook_lsp/__pycache__"):
        (folder / name).mkdir(parents=True)
        (folder / name / "README.md").touch()
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for step in (("init",), ("add", "."), (*author, "commit", "-m", "All")):
        succeed(git, *step, cwd=folder, env={"HOME": str(folder)})
    return folder


@pytest.fixture(scope="module")
def dist(repository, tmp_path_factory):
    """The wheel is made from the sdist, as `python -m build` makes it."""
    folder, build = tmp_path_factory.mktemp("dist"), (sys.executable, "-m", "hatchling", "build")
    succeed(*build, "--target", "sdist", "--directory", folder, cwd=repository)
    succeed("tar", "-xzf", next(folder.glob("*.tar.gz")), cwd=folder)
    succeed(*build, "--target", "wheel", "--directory", folder, cwd=folder / f"hook_lsp-{__version__}")
    return folder


def test_the_wheel_is_the_package_with_its_types_and_schemas(repository, dist):
    sources = {each.relative_to(repository) for each in repository.glob("hook_lsp/**/*.py")}
    schemas = {"hook_lsp" / each.relative_to(repository) for each in repository.glob("schemas/**/*.json")}
    sources |= {Path(f"hook_lsp/hosts/recipes/{name}.toml") for name in RECIPES}
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        names = {Path(each) for each in wheel.namelist() if ".dist-info/" not in each}
    assert Path("hook_lsp/schemas/claude/config.json") in names
    assert names == {*sources, *schemas, Path("hook_lsp/py.typed"), Path("hook_lsp/hosts/relay_words.json")}


def test_the_sdist_holds_no_litter(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        parts = {part for name in sdist.getnames() for part in Path(name).parts}
    assert "py.typed" in parts
    assert not parts & {"node_modules", "__pycache__"}


def install(installer, python, source, folder):
    """Gives the Python that it is installed for. The command goes into `folder`/bin."""
    env, homes = {**os.environ, **INDEX}, folder / "homes"
    if installer == "pip":
        succeed(python, "-m", "venv", folder)
        succeed(folder / "bin/pip", "install", "--no-compile", source, env=env)
        return folder / "bin/python"
    if installer == "pipx":
        env |= {"PIPX_HOME": str(homes), "PIPX_BIN_DIR": str(folder / "bin")}
        succeed(TOOLS / "pipx", "install", "--python", python, source, env=env)
        return homes / "venvs/hook-lsp/bin/python"
    env |= {"UV_TOOL_DIR": str(homes), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    succeed(TOOLS / "uv", "tool", "install", "--no-python-downloads", "--python", python, source, env=env)
    return homes / "hook-lsp/bin/python"


@pytest.mark.parametrize(
    ("installer", "form", "version"),
    [
        ("pip", "wheel", "3.11"),
        ("pip", "git", "3.13"),
        ("pipx", "wheel", "3.13"),
        ("pipx", "git", "3.11"),
        ("uv", "wheel", "3.11"),
        ("uv", "git", "3.13"),
    ],
)
async def test_an_install_checks_runs_and_serves(box, repository, dist, installer, form, version):
    is_ours = sys.version.startswith(f"{version}.")
    python = (
        os.path.realpath(sys.executable) if is_ours else needs(f"python{version}", ADVICE.format(version))
    )
    source = next(dist.glob("*.whl")) if form == "wheel" else f"git+{repository.as_uri()}"
    folder = box.root / "installed here"
    its_python, program = install(installer, python, source, folder), folder / "bin/hook-lsp"

    find = "from importlib.resources import files; print(files('hook_lsp') / 'schemas')"
    schemas = Path(succeed(its_python, "-c", find).strip())
    assert schemas.is_relative_to(folder) and f"python{version}" in schemas.parts
    assert json.loads((schemas / "claude/config.json").read_text())["title"] == "claude/config"
    assert succeed(program, "--version") == f"hook-lsp {__version__}\n"

    box.write(CLAUDE, hooks("Stpo", "true"))
    checked = subprocess.run([program, "check"], capture_output=True, text=True)
    assert (checked.returncode, checked.stderr, "unknown-event" in checked.stdout) == (1, "", True)

    box.write(CLAUDE, hooks("PreToolUse", "tr a-z A-Z >&2; exit 2", matcher="^Ba.h$"))
    fire = [program, "run", "PreToolUse", "--trust", "--command", "git push"]
    ran = subprocess.run(fire, capture_output=True, text=True)
    assert (ran.returncode, "GIT PUSH" in ran.stdout) == (2, True)
    assert [line.partition(": ")[0] for line in ran.stderr.splitlines()] == ["PreToolUse blocked"]

    async with start_editor(box, program=[str(program)]) as editor:
        found = await editor.diagnose(CLAUDE, hooks("Stpo", "true"))
        assert [each.code for each in found] == ["unknown-event"]
