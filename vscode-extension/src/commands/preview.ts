/** A `hook-lsp` command that edits a settings file, with a look at its diff before anything is written. */
import { commands, ViewColumn } from "vscode";
import type { Client } from "../server/client";
import { run } from "../server/programs";
import { diff, type Html, paragraph, section } from "../ui/html";
import { showPage } from "../ui/page";
import { withShortPaths } from "../ui/places";

export interface Edit {
  args: string[];
  title: string;
  question: string;
  /** The button that applies it. */
  verb: string;
  done: string;
}

export async function previewAndApply({ executable }: Client, edit: Edit): Promise<void> {
  const { title, verb } = edit;
  const report = async (...more: string[]) =>
    parse(await run(executable.path, [...edit.args, ...more], executable.cwd));

  const plan = await report("--dry-run");
  if (!plan.changes.length) {
    showPage({ title, heading: "There is nothing to change", body: plan.notes }).reveal();
    return;
  }
  const choice = await new Promise((resolve) => {
    const body = [...plan.notes, ...plan.changes];
    const page = {
      title,
      heading: edit.question,
      body,
      choices: [verb, "Cancel"],
      column: ViewColumn.Active,
    };
    const preview = showPage(page, (choice) => {
      resolve(choice);
      preview.dispose();
    });
    preview.onDidDispose(resolve);
  });
  if (choice !== verb) return;
  showPage({ title, heading: edit.done, body: (await report()).notes });
  await commands.executeCommand("hookLsp.refresh");
}

/** The program prints a unified diff, if there is one, and then its notes. */
function parse(output: string): Record<"changes" | "notes", Html[]> {
  const lines = output.split(/\r?\n/);
  const end = output.startsWith("--- ") ? lines.findIndex((line) => !/^[-+@ ]/.test(line)) : 0;
  const [, header = "", ...hunks] = lines.slice(0, end);
  return {
    changes: section(withShortPaths(header.slice("+++ ".length)), hunks.length ? [diff(hunks)] : []),
    notes: lines.slice(end).filter(Boolean).map(withShortPaths).map(paragraph),
  };
}
