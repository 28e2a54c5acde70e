/** The Hooks side bar, and when it is out of date. */
import { commands, Disposable, EventEmitter, window, workspace } from "vscode";
import { HOOK_FILES } from "../patterns";
import { didChange } from "../server/protocol";
import type { Server } from "../server/server";
import { hookRows } from "./hooksView";
import { openSource } from "./places";
import { runRows, showRun } from "./runsView";
import { showTree } from "./tree";

export function showViews(server: Server): Disposable {
  const stale = new EventEmitter<void>();
  const refresh = () => stale.fire();
  const files = workspace.createFileSystemWatcher(HOOK_FILES);
  return Disposable.from(
    showTree("hookLsp.hooks", server, stale.event, hookRows),
    showTree("hookLsp.runs", server, stale.event, runRows),
    commands.registerCommand("hookLsp.openSource", openSource),
    commands.registerCommand("hookLsp.showRun", showRun),
    commands.registerCommand("hookLsp.refresh", refresh),
    server.onWillStart((client) => client.onNotification(didChange, refresh)),
    server.onDidChangeState(refresh),
    files,
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((event) => event(refresh)),
    workspace.onDidSaveTextDocument(refresh), // any file, as a changed script withdraws trust
    workspace.onDidChangeWorkspaceFolders(refresh),
    workspace.onDidChangeConfiguration(refresh),
    window.onDidChangeWindowState(refresh), // files outside the workspace are not watched
  );
}
