/** Commands that the server carries out once the user has chosen. */
import { commands, TreeItem } from "vscode";
import type { Client } from "../server/client";
import type { PastRun } from "../server/protocol";
import { hostItems, pick, pickFolder } from "./pick";

export async function addHook(client: Client): Promise<void> {
  const title = "Add a Hook";
  const folder = await pickFolder();
  const { host } = await pick(title, "For which agent?", await hostItems(client, folder));
  const recipes = host.recipes.map(({ name, title, doc }) => ({ name, label: title, detail: doc }));
  const { name } = await pick(title, "What should it do?", recipes);
  await commands.executeCommand("hook-lsp.addRecipe", {
    workspace: folder.toString(),
    host: host.name,
    recipe: name,
  });
}

/** From a run's page, or from its row. */
export async function saveTest(from: PastRun | TreeItem): Promise<void> {
  const past: unknown = from instanceof TreeItem ? from.command?.arguments?.[0] : from;
  await commands.executeCommand("hook-lsp.saveTest", past);
}

export async function reviewTrust(): Promise<void> {
  await commands.executeCommand("hook-lsp.trust", { workspace: (await pickFolder()).toString() });
}
