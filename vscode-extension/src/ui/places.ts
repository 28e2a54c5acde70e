/** Naming and opening a place in a file. */
import { homedir } from "node:os";
import * as path from "node:path";
import { commands, Range, type TextDocumentShowOptions, Uri, ViewColumn, workspace } from "vscode";
import type { Source } from "../api";

export function shortPath(uri: string): string {
  const name = workspace.asRelativePath(Uri.parse(uri));
  return name.startsWith(homedir() + path.sep) ? `~${name.slice(homedir().length)}` : name;
}

/** For prose in a narrow place, which a long path would fill. */
export const withShortPaths = (text: string) =>
  text.replace(/(?<=^|\s)(?:\/|[a-z]:\\)\S*[^\s.,:;?]/gi, (found) => {
    const uri = Uri.file(found);
    const folder = workspace.getWorkspaceFolder(uri);
    if (folder?.uri.fsPath === uri.fsPath) return folder.name;
    return folder || found.startsWith(homedir() + path.sep) ? shortPath(uri.toString()) : found;
  });

export const placeOf = ({ uri, range }: Source) => `${shortPath(uri)}:${range.start.line + 1}`;

/** In the first column unless `tab` says otherwise, as pages open beside it. */
export async function openSource(
  { uri, range: { start } }: Source,
  tab: TextDocumentShowOptions = {},
): Promise<void> {
  const selection = new Range(start.line, start.character, start.line, start.character);
  await commands.executeCommand("vscode.open", Uri.parse(uri), {
    selection,
    viewColumn: ViewColumn.One,
    ...tab,
  });
}
