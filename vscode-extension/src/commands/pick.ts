/** The choices that commands share. Backing out of one cancels the command. */
import { CancellationError, type QuickPickItem, type Uri, window, workspace } from "vscode";
import type { Client } from "../server/client";
import { catalog, type CatalogHost, list } from "../server/protocol";

export async function pick<Item extends QuickPickItem>(
  title: string,
  placeHolder: string,
  items: Item[],
): Promise<Item> {
  const item = await window.showQuickPick(items, { title, placeHolder, matchOnDescription: true });
  if (!item) throw new CancellationError();
  return item;
}

export async function pickFolder(): Promise<Uri> {
  const [first, ...others] = workspace.workspaceFolders ?? [];
  if (!first) throw new Error("Open a folder first: this command is about a project's hooks.");
  const folder = others.length
    ? await window.showWorkspaceFolderPick({ placeHolder: "Which project?" })
    : first;
  if (!folder) throw new CancellationError();
  return folder.uri;
}

/** Those with the most hooks in the folder come first. */
export async function hostItems(
  client: Client,
  folder: Uri,
): Promise<(QuickPickItem & { host: CatalogHost })[]> {
  const { hosts } = await client.sendRequest(catalog, {});
  const { hooks } = await client.sendRequest(list, { workspace: folder.toString() });
  const count = (host: CatalogHost) => hooks.filter((hook) => hook.host === host.name).length;
  return hosts
    .toSorted((a, b) => count(b) - count(a))
    .map((host) => ({
      host,
      label: host.title,
      description: `${count(host) || "no"} hook${count(host) === 1 ? "" : "s"}`,
    }));
}
