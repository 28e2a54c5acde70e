"""Real VS Code: code-server, with Chromium as its window."""

import itertools
import json
import os
import re
import shlex
import signal
import subprocess
import time
import warnings
from contextlib import suppress

from playwright.sync_api import Error, expect

from tests.support import COMMAND, script

PATIENCE = 90
"""Seconds. It only ends a test that has failed."""
ATTEMPT = 15_000
"""Milliseconds after which a click or a key counts as lost."""
QUIET = {
    "chat.disableAIFeatures": True,
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "json.schemaDownload.enable": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "terminal.integrated.gpuAcceleration": "off",  # so that its text is in the page
    "terminal.integrated.profiles.linux": {"sh": {"path": "sh", "env": {"PS1": "ready> "}}},
    "terminal.integrated.defaultProfile.linux": "sh",
    "workbench.hover.delay": 600_000,
    "workbench.quickOpen.closeOnFocusLost": False,  # a view that opens late takes the focus
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}

expect.set_options(timeout=PATIENCE * 1000)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def retry(step):
    """Repeats a step until Playwright sees it work. VS Code drops input to what it is redrawing.

    Each repeat is a warning in the summary, so a step that never works at first does not go unseen.
    """
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return step()
        except (Error, AssertionError) as error:
            if time.monotonic() > deadline:
                raise
            warnings.warn(f"Repeating a step: {error}", stacklevel=2)


class Agent:
    """The extension in vscode-extension/test-agent, which takes its orders from files."""

    def __init__(self, folder):
        folder.mkdir()
        self._folder, self._numbers = folder, itertools.count()

    def begin(self, do, **fields):
        name = f"{next(self._numbers):03}"
        draft = self._folder / "draft"
        draft.write_text(json.dumps({"do": do, **fields}))
        draft.rename(self._folder / f"{name}.request")
        return name

    def result(self, name):
        path = self._folder / f"{name}.result"
        until(path.exists)
        return json.loads(path.read_text())

    def call(self, do, **fields):
        return self.result(self.begin(do, **fields))

    def wants(self, tool, **arguments):
        return self.begin("authorize", call={"toolName": tool, "toolInput": arguments})

    def heard(self):
        path = self._folder / "heard"
        return path.read_text().splitlines() if path.exists() else []


class Workbench:
    def __init__(self, box, page, program, extensions):
        self.page, self.agent = page, Agent(box.home / "agent")
        self.status = page.locator('[id="hook-lsp.hook-lsp.status"]')
        self.launcher = box.write(
            "bin/hook-lsp",
            script(f'#!/bin/sh\necho $$ "$@" >>"$HOME/launched"\nexec {shlex.join(COMMAND)} "$@"\n'),
        )
        self.env = {**box.env, "PATH": f"{self.launcher.parent}{os.pathsep}{box.env['PATH']}"}
        self._box, self._process = box, None
        self._command = [program, "--extensions-dir", extensions, "--user-data-dir", box.root / "data"]
        page.set_default_timeout(PATIENCE * 1000)

    def start(self, settings=None, *, restricted=False, workspace=None):
        self._box.write("data/User/settings.json", QUIET)
        self._box.write("data/Machine/settings.json", settings or {})
        flags = [
            "--auth",
            "none",
            "--bind-addr",
            "127.0.0.1:0",
            "--disable-telemetry",
            "--disable-update-check",
        ]
        log = self._box.root / "code-server.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [*self._command, *flags, *([] if restricted else ["--disable-workspace-trust"])],
                # With VSCODE_CLI it keeps this PATH, and does not ask a login shell for one.
                env={**self.env, "EXTENSIONS_GALLERY": "{}", "VSCODE_CLI": "1"},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        url = until(lambda: re.search(r"HTTP server listening on (\S+)\n", log.read_text()))[1]
        self.page.goto(f"{url}?workspace={workspace}" if workspace else f"{url}?folder={self._box.project}")
        until(lambda: "ready" in self.agent.heard())

    def reload(self):
        self.page.reload()
        until(lambda: self.agent.heard().count("ready") > 1)

    def quit(self):
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def servers(self):
        """The id and the flags of each server that the launcher has started."""
        path = self._box.home / "launched"
        lines = map(str.split, path.read_text().splitlines() if path.exists() else [])
        return [(int(pid), flags) for pid, verb, *flags in lines if verb == "serve"]

    def _choice(self, label):
        return self.page.locator(".quick-input-list .label-name", has_text=label).first

    def pick(self, *labels):
        for label in labels:
            self._choice(label).click()
        self._rest_mouse()

    def _rest_mouse(self):
        """Anywhere else it calls up a tooltip, which may cover what is clicked next."""
        self.page.mouse.move(20, 550)

    def _search(self, text, label):
        """The palette does not list a command that is enabled after it has opened."""
        box = self.page.locator(".quick-input-box input")
        if box.is_visible():
            box.press("Escape", timeout=ATTEMPT)
        self.page.locator(".command-center-center").click(timeout=ATTEMPT)  # a key would be lost in a webview
        box.fill(text, timeout=ATTEMPT)
        self._choice(label).click(timeout=ATTEMPT)
        self._rest_mouse()

    def command(self, title):
        retry(lambda: self._search(f">{title}", re.compile(f"^{re.escape(title)}$")))

    def open(self, path):
        def step():
            self._search(str(path), path.name)
            self.tab(path.name).and_(self.page.locator(".active")).wait_for(timeout=ATTEMPT)

        retry(step)

    def click(self, target, shows):
        """For a lens or a row, which VS Code replaces at each refresh. The click brings up `shows`."""

        def step():
            if not shows.is_visible():
                target.click(timeout=ATTEMPT)
                self._rest_mouse()
            shows.wait_for(timeout=ATTEMPT)

        retry(step)

    def accept(self, key, widget, text):
        """Calls up a list, and takes its first item. VS Code's own requests cancel one made meanwhile."""
        first = self.page.locator(f"{widget} .focused").filter(visible=True)

        def step():
            if first.count():
                self.page.keyboard.press("Escape")
            self.page.keyboard.press(key)
            first.filter(has_text=text).wait_for(timeout=ATTEMPT)

        retry(step)
        self.page.keyboard.press("Enter")

    def tab(self, title):
        return self.page.locator(".tabs-container .tab", has_text=title)

    def line(self, text):
        return self.page.locator(".editor-instance .view-line", has_text=text)

    def row(self, text):
        """In the side bar or the panel."""
        return self.page.get_by_role("treeitem").filter(has_text=text)

    def lens(self, title):
        return self.page.locator(".codelens-decoration a", has_text=title).first

    def message(self, text):
        return self.page.locator(".notification-list-item", has_text=text)

    def told(self, text):
        """Dismisses the message too, as only three show at a time."""
        message = self.message(text).first
        expect(message).to_be_visible()

        def dismiss():
            if message.is_visible():  # it also goes by itself, and moves when another does
                message.hover(timeout=ATTEMPT)
                message.get_by_role("button", name="Clear Notification").click(timeout=ATTEMPT)

        retry(dismiss)
        self._rest_mouse()

    def cursor_at(self, line):
        """Not from the status bar: a webview reports a click late, and so may take the focus back."""
        return self.page.locator(".editor-instance .active-line-number").get_by_text(str(line), exact=True)

    def type_at(self, target, line):
        """Clicks until the keys would go to that line of an editor."""
        self.click(target, shows=self.cursor_at(line).and_(self.page.locator(".monaco-editor.focused *")))

    def shell(self, line):
        """Runs the line in a new terminal, which must be the only one."""
        self.command("Terminal: Create New Terminal")
        terminal = self.page.locator(".terminal-wrapper.active")
        expect(terminal).to_contain_text("ready>")
        keys = terminal.locator("textarea")

        def write():
            keys.press("Control+u")  # clears the line
            self.page.keyboard.insert_text(line)
            expect(terminal).to_contain_text(line, timeout=ATTEMPT)

        retry(write)
        keys.press("Enter")

    def _sheet(self, text):
        """A webview loads each new text in a hidden frame, which then replaces the active one."""
        self.page.wait_for_timeout(1)  # lets Playwright hear of new frames
        for webview in self.page.main_frame.child_frames:
            body = webview.frame_locator("#active-frame").locator("body:has(> main)")
            with suppress(Error):  # it has just closed
                if webview.locator("#active-frame").count() and body.filter(has_text=text).count():
                    return body
        return None

    def sheet(self, text):
        """The extension's page that has this text."""
        self._rest_mouse()
        return until(lambda: self._sheet(text))

    def closed(self, text):
        until(lambda: not self._sheet(text))

    def answer(self, text, choice):
        self.sheet(text).get_by_role("button", name=choice, exact=True).click()
