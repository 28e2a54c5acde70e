/** Commands that the server carries out once the person has chosen. */
import { commands } from "vscode";
import type { Client } from "../server/client";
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

export async function reviewTrust(): Promise<void> {
  await commands.executeCommand("hook-lsp.trust", { workspace: (await pickFolder()).toString() });
}
