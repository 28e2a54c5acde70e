/** `hook-lsp import`, with a look at the changes before anything is written. */
import { commands } from "vscode";
import type { Client } from "../server/client";
import { run } from "../server/programs";
import { diff } from "../ui/html";
import { showPage } from "../ui/page";
import { hostItems, pick, pickFolder } from "./pick";

const SCOPES = [
  { label: "The project's hooks", flags: [] },
  { label: "Your personal hooks for this project", flags: ["--local"] },
  { label: "Your hooks for every project", flags: ["--user"] },
];

export async function importHooks(client: Client): Promise<void> {
  const title = "Import Hooks";
  const folder = await pickFolder();
  const hosts = await hostItems(client, folder);
  const from = await pick(title, "From which agent?", hosts);
  const to = await pick(
    title,
    "To which agent?",
    hosts.filter((each) => each !== from),
  );
  const { flags } = await pick(title, "Which hooks?", SCOPES);

  const { path, cwd } = client.executable;
  const args = [
    "import",
    "--from",
    from.host.name,
    "--to",
    to.host.name,
    "--project",
    folder.fsPath,
    ...flags,
  ];
  const report = async (...more: string[]) => [
    diff((await run(path, [...args, ...more], cwd)).trimEnd().split(/\r?\n/)),
  ];
  const route = `from ${from.label} to ${to.label}`;

  const body = await report("--dry-run");
  const choice = await new Promise((resolve) => {
    const preview = showPage(
      { title, heading: `Import ${route}?`, body, choices: ["Import", "Cancel"] },
      (choice) => {
        resolve(choice);
        preview.dispose();
      },
    );
    preview.onDidDispose(resolve);
  });
  if (choice !== "Import") return;
  showPage({ title, heading: `Imported ${route}`, body: await report() });
  await commands.executeCommand("hookLsp.refresh");
}
