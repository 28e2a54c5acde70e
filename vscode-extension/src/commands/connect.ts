/** Brings a terminal agent's prompts into this window, and can make it run another agent's hooks. */
import type { Client } from "../server/client";
import { hostItems, pick, pickFolder } from "./pick";
import { previewAndApply } from "./preview";

const SCOPES = [
  { label: "In this project", description: "on this machine", scope: "local" },
  { label: "In every project", description: "on this machine", scope: "user" },
  { label: "For the whole team", description: "in a project file that you commit", scope: "project" },
];

async function pickAgent(client: Client, title: string) {
  const folder = await pickFolder();
  const hosts = await hostItems(client, folder);
  const agent = await pick(title, "Which agent do you run in the terminal?", hosts);
  const { scope } = await pick(title, "Where?", SCOPES);
  return {
    name: agent.label,
    target: { workspace: folder.toString(), host: agent.host.name, scope },
    others: hosts.filter((each) => each !== agent),
  };
}

export async function connect(client: Client): Promise<void> {
  const title = "Connect a Terminal Agent";
  const { name, target, others } = await pickAgent(client, title);
  const { run } = await pick(title, `Which hooks should ${name} run?`, [
    { label: "Only its own hooks", run: null },
    ...others.map(({ label, description, host }) => ({
      label: `Also those of ${label}`,
      description,
      run: host.name,
    })),
  ]);
  await previewAndApply({
    command: "hook-lsp.connect",
    argument: { ...target, run },
    title,
    question: `Connect ${name} to the editor?`,
    verb: "Connect",
    done: `Connected ${name}`,
  });
}

export async function disconnect(client: Client): Promise<void> {
  const title = "Disconnect a Terminal Agent";
  const { name, target } = await pickAgent(client, title);
  await previewAndApply({
    command: "hook-lsp.connect",
    argument: { ...target, remove: true },
    title,
    question: `Disconnect ${name} from the editor?`,
    verb: "Disconnect",
    done: `Disconnected ${name}`,
  });
}
