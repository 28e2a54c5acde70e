/** The parts of a page. All text goes through `element`, which escapes it. */
import type { Source } from "../api";
import { printable } from "../text";
import { placeOf } from "./places";

export interface Html {
  readonly markup: string;
}

const escape = (text: string) => text.replace(/[&<>"]/g, (found) => `&#${found.charCodeAt(0)};`);

export function element(
  tag: string,
  content: string | Html[],
  attributes: Record<string, string> = {},
): Html {
  const opening = [tag, ...Object.entries(attributes).map(([name, value]) => `${name}="${escape(value)}"`)];
  const inner =
    typeof content === "string" ? escape(printable(content)) : content.map((each) => each.markup).join("");
  return { markup: `<${opening.join(" ")}>${inner}</${tag}>` };
}

export const paragraph = (text: string) => element("p", text);

export const code = (text: string) => element("pre", text);

export const json = (value: unknown) => code(JSON.stringify(value, null, 2));

/** Nothing, if there is nothing to put under the title. */
export const section = (title: string, parts: Html[]) =>
  parts.length ? [element("h2", title), ...parts] : [];

export const folded = (title: string, ...parts: Html[]) =>
  element("details", [element("summary", title), ...parts]);

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "place" };

export function diff(lines: string[]): Html {
  return element(
    "pre",
    lines.map((line) => element("div", line, { class: LINE_CLASSES[line.charAt(0)] ?? "" })),
  );
}

export const sourceLink = (source: Source, text: string) =>
  element("button", text, { "data-source": JSON.stringify(source) });

export const sourceButton = (source: Source) => element("p", [sourceLink(source, `Open ${placeOf(source)}`)]);
