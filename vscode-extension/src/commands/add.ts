/** Adds a ready-made hook, with its script and its tests. */
import type { Client } from "../server/client";
import { hostItems, pick, pickFolder } from "./pick";
import { previewAndApply } from "./preview";

const EVERY_AGENT = {
  label: "Every agent that this project has settings for",
  description: "its tests run on all of them",
  host: undefined,
};

export async function addHook(client: Client): Promise<void> {
  const title = "Add a Hook";
  const folder = await pickFolder();
  const hosts = await hostItems(client, folder);
  const { host } = await pick(title, "For which agent?", [EVERY_AGENT, ...hosts]);
  const offered = host?.recipes ?? hosts.flatMap((each) => each.host.recipes);
  const recipes = new Map(offered.map(({ name, title, doc }) => [name, { name, label: title, detail: doc }]));
  const { name, label } = await pick(title, "What should it do?", [...recipes.values()]);
  await previewAndApply({
    command: "hook-lsp.add",
    argument: { workspace: folder.toString(), host: host?.name, recipe: name },
    title,
    question: `Add “${label}”?`,
    verb: "Add",
    done: `Added “${label}”`,
  });
}
