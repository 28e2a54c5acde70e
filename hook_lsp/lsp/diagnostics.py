"""Publishes the workspace's findings, in hook files, in their scripts and in options files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from hook_lsp.base.buffers import real_path
from hook_lsp.checks.ignoring.unused import Findings
from hook_lsp.checks.workspace import Workspace
from hook_lsp.config.ids import fingerprint
from hook_lsp.lsp.convert import to_diagnostic
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.syntax.lines import Lines

_NOTHING = Findings("", [])


class Failing(NamedTuple):
    """A handler that keeps failing in the real agent."""

    label: str
    fingerprint: str
    message: str


class _Sent(NamedTuple):
    uri: str
    version: int | None
    findings: Findings


class Diagnostics:
    def __init__(self, server: Server, documents: Documents, workspace: Workspace) -> None:
        self._server, self._documents, self._workspace = server, documents, workspace
        self.shown: set[Path] = set()
        """The hook files that are in a workspace folder or have been open. Others serve only open scripts."""
        self._failing: Mapping[Path, list[Failing]] = {}
        self._in_hook_files: dict[Path, _Sent] = {}
        self._in_scripts: dict[Path, _Sent] = {}
        self._in_options: dict[Path, _Sent] = {}

    def findings(self, document: OpenFile) -> list[Finding]:
        """Empty unless this version has been checked."""
        is_hook_file = isinstance(document, OpenHookFile)
        known = self._of_hook_file(document.path) if is_hook_file else self._of_script(document.real_path)
        return known.found if known and known.text == document.text else []

    def opened(self, document: OpenFile) -> None:
        """Versions start again, so the first is published even if it equals one from before."""
        for sent, path in ((self._in_hook_files, document.path), (self._in_scripts, document.real_path)):
            if path in sent:
                sent[path] = sent[path]._replace(version=None)

    def publish_hook_file(self, path: Path) -> None:
        findings = self._of_hook_file(path)
        if path in self._failing and findings is not _NOTHING:
            findings = Findings(findings.text, [*findings.found, *self._real_failures(path)])
        self._publish(self._in_hook_files, path, self._documents.hook_files.get(path), findings)

    def publish_failing(self, failing: Mapping[Path, list[Failing]]) -> None:
        before, self._failing = self._failing, failing
        for path in {*before, *failing}:
            if before.get(path) != failing.get(path):
                self.publish_hook_file(path)

    def publish_script(self, script: Path) -> None:
        if findings := self._of_script(script):
            document = self._documents.scripts.get(script)
            if document and findings == _NOTHING:  # no hook runs it, so it only loses what it had
                document = document if script in self._in_scripts else None
                findings = Findings(document.text, []) if document else findings
            self._publish(self._in_scripts, script, document, findings)

    def publish_unused_ignores(self) -> None:
        unused = self._workspace.unused_ignores()
        for path in {*self._in_options, *unused}:
            document = self._documents.scripts.get(real_path(path))
            nothing = Findings(document.text, []) if document else _NOTHING
            self._publish(self._in_options, path, document, unused.get(path, nothing))

    def _of_hook_file(self, path: Path) -> Findings:
        result = self._workspace.results.get(path)
        if result and result.file and path in self.shown:
            return Findings(result.file.document.tree.text, result.report.findings)
        return _NOTHING

    def _real_failures(self, path: Path) -> Iterator[Finding]:
        """A handler that has been typed in has another fingerprint, and so loses its finding at once."""
        file = self._workspace.results[path].file
        for failing in self._failing[path]:
            hooks = (each for each in (file.hooks if file else ()) if each.label == failing.label)
            if hook := next((each for each in hooks if fingerprint(each) == failing.fingerprint), None):
                node = hook.handler.node_of(Option.COMMAND) or hook.node
                yield Finding(node.span, "keeps-failing", "warning", failing.message)

    def _of_script(self, script: Path) -> Findings | None:
        is_open = script in self._documents.scripts
        readers = [path for path in self._workspace.readers(script) if is_open or path in self.shown]
        return self._workspace.script_findings(script, readers)

    def _publish(self, sent: dict[Path, _Sent], path: Path, document: OpenFile | None, now: Findings) -> None:
        if document and document.text != now.text:
            return  # its newest version is still to be checked
        before, after = sent.pop(path, None), None
        if document:
            after = sent[path] = _Sent(document.uri, document.version, now)
        elif now.found:
            after = sent[path] = _Sent(before.uri if before else path.as_uri(), None, now)
        if before and (after is None or after.uri != before.uri):
            self._send(_Sent(before.uri, None, _NOTHING))
        if after and after != before:
            self._send(after)

    def _send(self, sent: _Sent) -> None:
        lines = Lines(sent.findings.text, self._server.encoding)
        diagnostics = [to_diagnostic(self._server, lines, each) for each in sent.findings.found]
        params = types.PublishDiagnosticsParams(sent.uri, diagnostics, sent.version)
        self._server.text_document_publish_diagnostics(params)
