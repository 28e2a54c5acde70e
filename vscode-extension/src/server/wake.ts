/**
 * When to start the server. VS Code can activate an extension by a file's language but not by its path,
 * so activation itself starts nothing and shows nothing.
 */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import {
  Disposable,
  type ExtensionContext,
  languages,
  RelativePattern,
  type TextDocument,
  workspace,
} from "vscode";
import { LANGUAGES } from "./client";
import type { Server } from "./server";

const FOLDERS = "{.abacusai,.claude,.hipmmcode}";
const ROOT_VARIABLES = ["CLAUDE_CONFIG_DIR", "HIPMMCODE_CONFIG_DIR", "HIPMMCODE_HOME"];
const PATTERNS = [
  `**/${FOLDERS}/*.json`,
  `**/${FOLDERS}/**/{hooks,skills,agents,commands}/**`,
  "**/hooks/hooks.json",
  "**/managed-settings.json",
  "**/managed-settings.d/*.json",
  ...ROOT_VARIABLES.flatMap((name) => {
    const root = process.env[name]?.replace(/^~/, homedir);
    return root ? [new RelativePattern(root, "**")] : [];
  }),
];
const SELECTOR = LANGUAGES.flatMap((language) =>
  PATTERNS.map((pattern) => ({ scheme: "file", language, pattern })),
);

const mayHoldHooks = (document: TextDocument) => languages.match(SELECTOR, document) > 0;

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
    if (isMarked || namesFiles || workspace.textDocuments.some(mayHoldHooks)) server.wake();
  }

  function restart() {
    if (server.state !== "asleep") void server.restart();
  }

  check();
  return Disposable.from(
    workspace.onDidOpenTextDocument(check),
    workspace.onDidChangeWorkspaceFolders(check),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("hookLsp.path")) restart();
      if (change.affectsConfiguration("hookLsp.hosts")) check();
    }),
  );
}
