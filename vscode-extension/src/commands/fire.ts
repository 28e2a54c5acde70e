/** Firing an event, with the sample input or with one that the user edits first. */
import { CodeLens, commands, languages, Range, type TextDocument, window, workspace } from "vscode";
import type { Client } from "../server/client";
import { list } from "../server/protocol";
import { messageOf } from "../text";
import { hostItems, pick, pickFolder } from "./pick";

interface Target {
  workspace: string;
  host: string;
  event: string;
}

export async function fire(client: Client): Promise<void> {
  const title = "Fire an Event";
  const folder = await pickFolder();
  const { host } = await pick(title, "As which agent?", await hostItems(client, folder));
  const { hooks } = await client.sendRequest(list, { workspace: folder.toString() });
  const hooked = new Set(hooks.filter((hook) => hook.host === host.name).map((hook) => hook.event));
  const events = host.events
    .toSorted((a, b) => Number(hooked.has(b.name)) - Number(hooked.has(a.name)))
    .map(({ name, doc }) => ({ label: name, description: hooked.has(name) ? "has hooks" : "", detail: doc }));
  const { label: event } = await pick(title, "Which event?", events);
  const { edit } = await pick(title, `The ${event} hooks really run, as you`, [
    { label: "Fire with the sample input", edit: false },
    { label: "Edit the input first", edit: true },
  ]);
  const target = { workspace: folder.toString(), host: host.name, event };
  await (edit ? openDraft(target) : commands.executeCommand("hook-lsp.fire", target));
}

/** A new document with the sample, and above it a lens that fires it, as often as the user likes. */
async function openDraft(target: Target): Promise<void> {
  const sample = await commands.executeCommand<object | null>("hook-lsp.sample", target);
  if (!sample) return;
  const draft = await workspace.openTextDocument({
    language: "json",
    content: JSON.stringify(sample, null, 2),
  });
  const command = {
    title: `$(play) Fire ${target.event} with this input`,
    command: "hookLsp.fireDraft",
    arguments: [target, draft],
  };
  const lens = languages.registerCodeLensProvider(
    { scheme: draft.uri.scheme },
    {
      provideCodeLenses: (document) =>
        document === draft ? [new CodeLens(new Range(0, 0, 0, 0), command)] : [],
    },
  );
  const closing = workspace.onDidCloseTextDocument((document) => {
    if (document !== draft) return;
    lens.dispose();
    closing.dispose();
  });
  await window.showTextDocument(draft);
}

export async function fireDraft(target: Target, draft: TextDocument): Promise<void> {
  let input: unknown;
  try {
    input = JSON.parse(draft.getText());
  } catch (error) {
    throw new Error(`The input is not JSON: ${messageOf(error)}`, { cause: error });
  }
  if (typeof input !== "object" || input === null || Array.isArray(input)) {
    throw new Error("The input must be a JSON object.");
  }
  await commands.executeCommand("hook-lsp.fire", { ...target, input });
}
