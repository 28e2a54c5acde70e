/** The page that shows all that trusting a project agrees to. */
import { commands, type TextDocumentShowOptions, Uri } from "vscode";
import type { TrustItem, TrustQuestion } from "../server/protocol";
import { code, diff, element, folded, type Html, paragraph, section, sourceLink } from "./html";
import type { Page } from "./page";
import { placeOf, shortPath, withShortPaths } from "./places";

const SIGNS = { "+": "New", "-": "Removed", "~": "Changed" };

export function trustPage({ title, question, sections, files, choices }: TrustQuestion): Page {
  const counts = sections.map((each) => `${each.title}: ${each.items.length}`).join(" · ");
  const body = [
    paragraph(withShortPaths(question)),
    ...(sections.length > 1 ? [element("p", counts, { class: "note" })] : []),
    ...(sections.length ? [] : [paragraph("It has rules that deny or ask, and nothing that runs.")]),
    ...sections.flatMap((each) => section(each.title, each.items.map(itemOf))),
  ];
  return { title, heading: title, body, choices, actions: { Review: (tab) => void openAll(files, tab) } };
}

/** For a question that comes as plain text, such as the one about a test file's variables. */
export function plainTrustPage(message: string, choices: string[]): Page {
  const [question = "", ...details] = message.split("\n");
  const body = [paragraph(withShortPaths(question)), ...(details.length ? [diff(details)] : [])];
  return { title: "Trust these hooks?", heading: "Trust these hooks?", body, choices };
}

function itemOf({ sign, text, source, note, diff: lines, entries }: TrustItem): Html {
  const isFile = source && shortPath(source.uri).endsWith(text);
  const parts = [
    isFile ? element("code", [sourceLink(source, text)]) : element("code", text),
    ...(source && !isFile ? [sourceLink(source, placeOf(source))] : []),
    ...(note ? [element("p", note, { class: "note" })] : []),
    ...(lines.length ? [diff(lines)] : []),
    ...(entries.length ? [folded("Its entries", ...entries.map(code))] : []),
  ];
  const label = SIGNS[sign];
  return element("div", [element("span", label, { class: "sign" }), element("div", parts)], {
    class: `item ${label.toLowerCase()}`,
  });
}

/** The first file ends up in front. */
async function openAll(files: string[], tab: TextDocumentShowOptions): Promise<void> {
  for (const uri of [...files, ...files.slice(0, 1)]) {
    await commands.executeCommand("vscode.open", Uri.parse(uri), { ...tab, preserveFocus: true });
  }
}
