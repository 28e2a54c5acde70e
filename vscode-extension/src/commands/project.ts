/** Commands that the server carries out once the user has chosen. */
import { commands, TreeItem } from "vscode";
import type { PastRun } from "../server/protocol";
import { pickFolder } from "./pick";

/** From a run's page, or from its row. */
export async function saveTest(from: PastRun | TreeItem): Promise<void> {
  const past: unknown = from instanceof TreeItem ? from.command?.arguments?.[0] : from;
  await commands.executeCommand("hook-lsp.saveTest", past);
}

export async function reviewTrust(): Promise<void> {
  await commands.executeCommand("hook-lsp.trust", { workspace: (await pickFolder()).toString() });
}
