import os
import subprocess

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from tests.editors.vscode.workbench import Workbench
from tests.support import ROOT, needs

PACKAGES = ["dist/hook-lsp.vsix", "dist/test-agent.vsix"]


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    """A folder in which the editor has installed the built packages."""
    program = needs("code-server", "code-server, which conda-forge has")
    needs("chromium", "Chromium")
    needs("node", "Node.js 20.19 or newer", at_least=(20, 19))
    needs("npm", "npm")
    home = tmp_path_factory.mktemp("vscode")
    (ROOT / "dist").mkdir(exist_ok=True)
    with FileLock(ROOT / "dist/.lock"):  # each worker comes here
        subprocess.run(["make", "--silent", *PACKAGES], cwd=ROOT, check=True)
        subprocess.run(
            [program, "--extensions-dir", home / "extensions"]
            + [f"--install-extension={ROOT / each}" for each in PACKAGES],
            env={"PATH": os.environ["PATH"], "HOME": str(home), "EXTENSIONS_GALLERY": "{}"},
            check=True,
        )
    return home / "extensions"


@pytest.fixture
def code(box, extensions):
    # Chromium keeps a socket in TMPDIR, and the box's path is too long for one.
    environment = {name: value for name, value in box.env.items() if name != "TMPDIR"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=needs("chromium", "Chromium"),
            args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
            env=environment,
        )
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        workbench = Workbench(box, page, needs("code-server", "code-server"), extensions)
        try:
            yield workbench
            page.screenshot(path=box.root / "last-screen.png")  # for whoever looks into a failure
        finally:
            workbench.quit()
