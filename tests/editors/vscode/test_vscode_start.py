"""Which server starts, and what the user is told when none can."""

import os
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.vscode.workbench import until
from tests.support import CLAUDE, INDEX, hooks, script, together


def test_the_package_alone_is_the_whole_set_up(box, code):
    code.launcher.unlink()
    folder = code.launcher.parent
    for each in (path for entry in os.get_exec_path() for path in Path(entry).glob("*")):
        if not each.name.startswith(("py", "hook-lsp")) and not (folder / each.name).is_symlink():
            (folder / each.name).symlink_to(each)
    shim = box.write(
        "shims/hook-lsp", script("#!/bin/sh\necho 'hook-lsp: command not found' >&2\nexit 127\n")
    )
    code.env |= {"PATH": f"{shim.parent}{os.pathsep}{folder}", **INDEX}
    path = box.write(CLAUDE, hooks("Stpo", "true"))
    code.start()

    failure = code.message("It needs Python 3.11 or newer")
    expect(failure).to_be_visible()
    expect(code.status).to_contain_text("stopped")
    (folder / "python3").symlink_to(Path(sys.executable).resolve())
    failure.get_by_role("button", name="Try Again").click()
    expect(code.message("Installing hook-lsp")).to_be_visible()
    code.open(path)
    expect(code.page.locator(".squiggly-error")).to_be_visible(timeout=300_000)

    # The terminal has the program too, at a path that has no version in it.
    code.shell("hook-lsp connect claude >part; mv part report")
    until((box.project / "report").exists)
    assert "hook-lsp.hook-lsp/bin/hook-lsp relay" in (box.project / "report").read_text()


def test_restricted_mode_checks_files_and_runs_nothing_from_the_workspace(box, code):
    path = box.write(CLAUDE, together(hooks("Stop", "echo hook >>ran"), hooks("Stpo", "true")))
    assert box.cli("trust", "--yes").code == 0
    own = box.write("project/bin/hook-lsp", script("#!/bin/sh\necho program >><project>/ran\n"))
    box.write("project/.vscode/settings.json", {"hookLsp.path": str(own)})
    code.env["PATH"] = f"{own.parent}{os.pathsep}{code.env['PATH']}"
    code.start(restricted=True)
    code.open(path)
    expect(code.status).to_contain_text("restricted")
    expect(code.page.locator(".squiggly-error")).to_be_visible()

    code.click(code.lens("Run"), shows=code.message("The editor does not trust"))
    code.told("(Restricted Mode), so hook-lsp ignores its Claude Code hooks")
    code.agent.call("open", host="claude", folder=str(box.project))
    assert code.agent.call("dispatch", event="Stop", input={})["runs"] == []
    assert box.ran() == []

    # Trust lets the hook run. The workspace's setting still does not choose the program.
    own.unlink()  # PATH may lead into a trusted workspace
    code.command("Workspaces: Manage Workspace Trust")
    code.page.get_by_role("button", name="Trust", exact=True).click()
    until(lambda: len(code.servers()) == 2)
    assert [flags for _, flags in code.servers()] == [["--restricted"], []]
    code.agent.call("open", host="claude", folder=str(box.project))
    code.agent.call("dispatch", event="Stop", input={})
    assert box.ran() == ["hook"]
