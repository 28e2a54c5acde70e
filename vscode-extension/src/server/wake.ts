/**
 * When to start the server. VS Code can activate an extension by a file's language but not by its path,
 * so activation itself starts nothing and shows nothing.
 */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import {
  Disposable,
  type ExtensionContext,
  languages,
  RelativePattern,
  type TextDocument,
  window,
  workspace,
} from "vscode";
import { LANGUAGES } from "./client";
import type { Server } from "./server";

const FOLDERS = [".abacusai", ".claude", ".hipmmcode"];
const ANY_FOLDER = `{${FOLDERS.join()}}`;
const MOVED_ROOTS = ["CLAUDE_CONFIG_DIR", "HIPMMCODE_CONFIG_DIR", "HIPMMCODE_HOME"]
  .map((name) => process.env[name]?.replace(/^~/, homedir) ?? "")
  .filter(Boolean);
const USER_FILES = [...FOLDERS.map((name) => path.join(homedir(), name)), ...MOVED_ROOTS].flatMap((root) =>
  ["settings.json", "config.json"].map((name) => path.join(root, name)),
);
const PATTERNS = [
  `**/${ANY_FOLDER}/*.json`,
  `**/${ANY_FOLDER}/**/{hooks,skills,agents,commands}/**`,
  "**/hooks/hooks.json",
  "**/managed-settings.json",
  "**/managed-settings.d/*.json",
  ...MOVED_ROOTS.map((root) => new RelativePattern(root, "**")),
];
const SELECTOR = LANGUAGES.flatMap((language) =>
  PATTERNS.map((pattern) => ({ scheme: "file", language, pattern })),
);

const mayHoldHooks = (document: TextDocument) => languages.match(SELECTOR, document) > 0;

/** After `hook-lsp connect --user`, an agent in any project's terminal looks for this window. */
function callsRelay(file: string): boolean {
  try {
    return /hook.lsp.* relay\b/.test(readFileSync(file, "utf8"));
  } catch {
    return false;
  }
}

export function wakeWhenNeeded(context: ExtensionContext, server: Server): Disposable {
  const { activationEvents } = context.extension.packageJSON as { activationEvents: string[] };
  const markers = activationEvents.flatMap((event) => /^workspaceContains:(.+)/.exec(event)?.[1] ?? []);

  function check() {
    if (server.state !== "asleep") return;
    const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri);
    const isMarked = folders.some(({ fsPath }) =>
      markers.some((name) => existsSync(path.join(fsPath, name))),
    );
    const namesFiles = [undefined, ...folders].some(
      (scope) => Object.keys(workspace.getConfiguration("hookLsp", scope).get("hosts", {})).length > 0,
    );
    const expectsAgent = window.terminals.length > 0 && USER_FILES.some(callsRelay);
    if (isMarked || namesFiles || expectsAgent || workspace.textDocuments.some(mayHoldHooks)) server.wake();
  }

  function restart() {
    if (server.state !== "asleep") void server.restart();
  }

  check();
  const files = workspace.createFileSystemWatcher(`**/${ANY_FOLDER}{,/*.json}`, false, true, true);
  return Disposable.from(
    files,
    files.onDidCreate(check),
    window.onDidOpenTerminal(check),
    workspace.onDidOpenTextDocument(check),
    workspace.onDidChangeWorkspaceFolders(check),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("hookLsp.path")) restart();
      if (change.affectsConfiguration("hookLsp.hosts")) check();
    }),
  );
}
