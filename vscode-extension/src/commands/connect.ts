/** `hook-lsp connect`, which brings a terminal agent's prompts and notifications into this window. */
import type { Client } from "../server/client";
import { hostItems, pick, pickFolder } from "./pick";
import { previewAndApply } from "./preview";

async function pickAgent(client: Client, title: string) {
  const folder = await pickFolder();
  const hosts = await hostItems(client, folder);
  const agent = await pick(title, "Which agent do you run in the terminal?", hosts);
  const { flags } = await pick(title, "Where?", [
    { label: "In this project", flags: [] },
    { label: "In every project", flags: ["--user"] },
  ]);
  return {
    name: agent.label,
    args: ["connect", agent.host.name, "--project", folder.fsPath, ...flags],
    others: hosts.filter((each) => each !== agent),
  };
}

export async function connect(client: Client): Promise<void> {
  const title = "Connect a Terminal Agent";
  const { name, args, others } = await pickAgent(client, title);
  const { flags } = await pick(title, `Which hooks should ${name} run?`, [
    { label: "Only its own hooks", flags: [] },
    ...others.map(({ label, description, host }) => ({
      label: `Also those of ${label}`,
      description,
      flags: ["--run", host.name],
    })),
  ]);
  await previewAndApply(client, {
    args: [...args, ...flags],
    title,
    question: `Connect ${name} to the editor?`,
    verb: "Connect",
    done: `Connected ${name}`,
  });
}

export async function disconnect(client: Client): Promise<void> {
  const title = "Disconnect a Terminal Agent";
  const { name, args } = await pickAgent(client, title);
  await previewAndApply(client, {
    args: [...args, "--remove"],
    title,
    question: `Disconnect ${name} from the editor?`,
    verb: "Disconnect",
    done: `Disconnected ${name}`,
  });
}
