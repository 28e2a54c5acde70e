/**
 * A page beside the editor. A notification cuts long text short and a dialog cannot be withdrawn,
 * while a quick pick would take an Enter that was meant for the editor.
 */
import { randomUUID } from "node:crypto";
import { type TextDocumentShowOptions, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Source } from "../api";
import { oneLine } from "../text";
import { element, type Html } from "./html";
import style from "./page.css";
import { openSource } from "./places";

export interface Page {
  /** Short, for the tab. */
  title: string;
  heading: string;
  body: Html[];
  choices?: string[];
  /** The choices that are no answer, and leave the page open. `tab` is where to open a file. */
  actions?: Record<string, (tab: TextDocumentShowOptions) => void>;
  /** Beside the editor, if absent. */
  column?: ViewColumn;
}

/** Each question has its buttons in the same place, and a double click must not answer two. */
const ARMING_MS = 500;

const SCRIPT = `
const editor = acquireVsCodeApi();
for (const button of document.querySelectorAll("button")) {
  button.addEventListener("click", () => editor.postMessage({ ...button.dataset }));
  setTimeout(() => (button.disabled = false), ${ARMING_MS});
}`;

/** It does not take the keyboard. */
export function showPage(page: Page, onChoice?: (choice: string) => void): WebviewPanel {
  const panel = window.createWebviewPanel(
    "hookLsp.page",
    oneLine(page.title),
    { viewColumn: page.column ?? ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [] },
  );
  panel.webview.onDidReceiveMessage(({ choice, source }: { choice?: string; source?: string }) => {
    // A file gets a tab of its own, and never covers the page.
    const tab = {
      preview: false,
      viewColumn: panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One,
    };
    if (source) void openSource(JSON.parse(source) as Source, tab);
    else if (choice && page.actions?.[choice]) page.actions[choice](tab);
    else if (choice) onChoice?.(choice);
  });
  panel.webview.html = render(page);
  return panel;
}

/** The buttons come first, as notifications cover the foot of the page. */
function render({ heading, body, choices = [] }: Page): string {
  const nonce = randomUUID();
  const buttons = choices.map((choice) => element("button", choice, { "data-choice": choice, disabled: "" }));
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">${style}</style>
</head>
<body>
${element("header", [element("h1", heading), ...buttons]).markup}
${element("main", body).markup}
<script nonce="${nonce}">${SCRIPT}</script>
</body>
</html>`;
}
