/** Text from a hook, a model or a file stays text, wherever VS Code would read more into it. */

/** Spells out control characters, and those that reorder or hide what is shown. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (found) => {
    return `\\u{${(found.codePointAt(0) ?? 0).toString(16)}}`;
  });
}

export function oneLine(text: string, limit = 120): string {
  const line = printable(text.replace(/\s+/g, " ").trim());
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** A command for a narrow row: of a program's or script's path, the name says the most. */
export const brief = (command: string, limit?: number) =>
  oneLine(command.replace(/^[^\s:]+\/|(?<=\s)[^\s:]+\/(?=[\w-]+\.\w+["']?(\s|$))/g, "…/"), limit);

/** For a notification, where `[a](command:b)` would be a link. */
export const withoutLinks = (text: string) =>
  printable(text).replace(/\]\((?=https?:|command:|file:)/gi, "] (");

/** For the status bar, lenses and quick picks, where `$(pwd)` would be an icon. */
export const withoutIcons = (text: string) => text.replace(/\$\([a-z0-9-]+(~[a-z]+)?\)/gi, "\\$&");

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
