/** A command that changes a settings file, with a look at the change before anything is written. */
import { commands, ViewColumn } from "vscode";
import { diff, element, type Html, paragraph, section } from "../ui/html";
import { showPage } from "../ui/page";
import { shortPath, withShortPaths } from "../ui/places";

export interface Edit {
  /** The server's command, and its argument. */
  command: string;
  argument: object;
  title: string;
  question: string;
  /** The button that applies it. */
  verb: string;
  done: string;
}

interface Preview {
  id: string;
  applied: boolean;
  summary: string;
  warnings: string[];
  sections: { title: string; lines: string[] }[];
  remarks: string[];
  files: { uri: string; action: keyof typeof ACTIONS; diff: string[] }[];
}

const ACTIONS = { create: "Creates", edit: "Changes", delete: "Deletes" };

/** As the palette lists them. */
const COMMAND_NAMES = {
  trust: "“Hooks: Review Trust”",
  connect: "“Hooks: Connect a Terminal Agent”",
  disconnect: "“Hooks: Disconnect a Terminal Agent”",
};

export async function previewAndApply(edit: Edit): Promise<void> {
  const { title } = edit;
  // Null is a failure that the server has shown.
  const send = (apply?: string) =>
    commands.executeCommand<Preview | null>(edit.command, {
      ...edit.argument,
      commands: COMMAND_NAMES,
      apply,
    });

  // If a file has changed meanwhile, the server applies nothing and answers with a new preview.
  let preview = await send();
  while (preview?.files.length && !preview.applied) {
    if (!(await confirm(edit, preview))) return;
    preview = await send(preview.id);
  }
  if (preview?.applied) {
    showPage({ title, heading: edit.done, body: notes({ ...preview, sections: [] }) });
  } else if (preview) {
    showPage({ title, heading: "There is nothing to change", body: notes(preview) }).reveal();
  }
}

function confirm({ title, question, verb }: Edit, preview: Preview): Promise<boolean> {
  const changes = preview.files.flatMap((file) =>
    section(`${ACTIONS[file.action]} ${shortPath(file.uri)}`, [diff(file.diff)]),
  );
  const page = {
    title,
    heading: question,
    body: [...notes(preview), ...changes],
    choices: [verb, "Cancel"],
    column: ViewColumn.Active,
  };
  return new Promise((resolve) => {
    const panel = showPage(page, (choice) => {
      resolve(choice === verb);
      panel.dispose();
    });
    panel.onDidDispose(() => resolve(false));
  });
}

function notes({ warnings, summary, remarks, sections }: Preview): Html[] {
  const bullet = (line: string) => element("li", withShortPaths(line));
  return [
    ...warnings.map((line) => element("p", [element("strong", withShortPaths(line))])),
    ...[summary, ...remarks].map(withShortPaths).map(paragraph),
    ...sections.flatMap(({ title, lines }) => section(title, [element("ul", lines.map(bullet))])),
  ];
}
