/** The Hooks side bar, and when it is out of date. */
import { commands, Disposable, EventEmitter, window, workspace } from "vscode";
import { didChange, stopRun, verdict } from "../server/protocol";
import type { Server } from "../server/server";
import { hookRows } from "./hooksView";
import { openSource } from "./places";
import { showRun, showVerdict } from "./runPage";
import { runRows } from "./runsView";
import { type Row, showTree } from "./tree";

export function showViews(server: Server): Disposable {
  const stale = new EventEmitter<void>();
  const refresh = () => stale.fire();
  return Disposable.from(
    showTree("hookLsp.hooks", server, stale.event, hookRows),
    showTree("hookLsp.runs", server, stale.event, runRows),
    commands.registerCommand("hookLsp.openSource", openSource),
    commands.registerCommand("hookLsp.showRun", showRun),
    commands.registerCommand("hookLsp.refresh", refresh),
    commands.registerCommand("hookLsp.stopRun", async ({ id }: Row) =>
      (await server.client()).sendRequest(stopRun, { id }),
    ),
    server.onWillStart((client) => {
      client.onNotification(didChange, refresh); // also for any file that a listing was made from
      client.onNotification(verdict, (report) => showVerdict(client, report));
    }),
    server.onDidChangeState(refresh),
    workspace.onDidChangeWorkspaceFolders(refresh),
    workspace.onDidChangeConfiguration(refresh),
    window.onDidChangeWindowState(refresh), // a missing program may have been installed meanwhile
  );
}
