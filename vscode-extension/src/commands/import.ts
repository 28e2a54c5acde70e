/** Copies one agent's hooks to another. */
import type { Client } from "../server/client";
import { hostItems, pick, pickFolder } from "./pick";
import { previewAndApply } from "./preview";

const SCOPES = [
  { label: "The project's hooks", scope: "project" },
  { label: "Your personal hooks for this project", scope: "local" },
  { label: "Your hooks for every project", scope: "user" },
];

export async function importHooks(client: Client): Promise<void> {
  const title = "Import Hooks";
  const folder = await pickFolder();
  const hosts = await hostItems(client, folder);
  const from = await pick(title, "From which agent?", hosts);
  const others = hosts.filter((each) => each !== from);
  const to = await pick(title, "To which agent?", others);
  const { scope } = await pick(title, "Which hooks?", SCOPES);
  const route = `from ${from.label} to ${to.label}`;
  await previewAndApply({
    command: "hook-lsp.import",
    argument: { workspace: folder.toString(), from: from.host.name, to: to.host.name, scope },
    title,
    question: `Import ${route}?`,
    verb: "Import",
    done: `Imported ${route}`,
  });
}
