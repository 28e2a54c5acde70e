/**
 * When to start the server. VS Code can activate an extension by a file's language but not by its path,
 * so activation itself starts nothing and shows nothing.
 */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { Disposable, languages, RelativePattern, type TextDocument, window, workspace } from "vscode";
import { HOSTS } from "../hosts";
import { HOOK_FILES } from "../patterns";
import type { Server } from "./server";

const fromEnvironment = (names: string[]) =>
  names.flatMap((name) => process.env[name] || []).map((each) => path.resolve(each.replace(/^~/, homedir)));
const MOVED_ROOTS = fromEnvironment(HOSTS.rootVariables);
const USER_FILES = [homedir(), ...fromEnvironment(HOSTS.homeVariables)]
  .flatMap((home) => HOSTS.folders.map((name) => path.join(home, name)))
  .concat(MOVED_ROOTS)
  .flatMap((root) => HOSTS.userFiles.map((name) => path.join(root, name)));

const has = (folder: string, names: string[]) => names.some((name) => existsSync(path.join(folder, name)));
const isConfigFolder = (folder: string) =>
  HOSTS.folders.includes(path.basename(folder)) || MOVED_ROOTS.includes(folder);

function parents(file: string): string[] {
  const folder = path.dirname(file);
  return folder === file ? [] : [folder, ...parents(folder)];
}

/** The Neovim plugin has the same rule. The server has the last word on what is a hook file. */
function mayHoldHooks(document: TextDocument): boolean {
  const { uri, languageId } = document;
  const mayBeRead =
    HOSTS.languages.includes(languageId) || HOSTS.tomlFiles.includes(path.basename(uri.fsPath));
  if (uri.scheme !== "file" || !mayBeRead) return false;
  const matches = (globs: string[], base?: string) =>
    globs.some((glob) =>
      languages.match({ pattern: base ? new RelativePattern(base, glob) : glob }, document),
    );
  return (
    matches(HOSTS.anywhere) ||
    parents(uri.fsPath).some(
      (folder) =>
        (isConfigFolder(folder) && matches(HOSTS.inConfigFolder, folder)) ||
        (has(folder, HOSTS.manifests) && matches(HOSTS.inPlugin, folder)) ||
        has(folder, [".hook-lsp.toml"]), // it can name more hook files
    )
  );
}

/** The Neovim plugin has the same rule. The settings in the home folder mark no project. */
function mayBeHookScript(document: TextDocument): boolean {
  if (document.uri.scheme !== "file" || !HOSTS.scriptLanguages.includes(document.languageId)) return false;
  return parents(document.uri.fsPath).some(
    (folder) => isConfigFolder(folder) || (folder !== homedir() && has(folder, HOSTS.markers)),
  );
}

const isOwnFile = ({ uri }: TextDocument) =>
  uri.scheme === "file" && HOSTS.ownFiles.includes(path.basename(uri.fsPath));

/** After `hook-lsp connect --user`, an agent in any project's terminal looks for this window. */
function callsRelay(file: string): boolean {
  try {
    return /hook.lsp.* relay\b/.test(readFileSync(file, "utf8"));
  } catch {
    return false;
  }
}

export function wakeWhenNeeded(server: Server): Disposable {
  function check() {
    if (server.state !== "asleep") return;
    const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri);
    const isMarked = folders.some(({ fsPath }) => has(fsPath, HOSTS.markers));
    const namesFiles = [undefined, ...folders].some(
      (scope) => Object.keys(workspace.getConfiguration("hookLsp", scope).get("hosts", {})).length > 0,
    );
    const expectsAgent = window.terminals.length > 0 && USER_FILES.some(callsRelay);
    const isOpen = workspace.textDocuments.some(
      (each) => isOwnFile(each) || mayHoldHooks(each) || mayBeHookScript(each),
    );
    if (isMarked || namesFiles || expectsAgent || isOpen) server.wake();
  }

  function restart() {
    if (server.state !== "asleep") void server.restart();
  }

  check();
  const files = workspace.createFileSystemWatcher(HOOK_FILES, false, true, true);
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
