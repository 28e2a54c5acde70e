/** The recent runs, and the page for one of them. */
import { ThemeColor, ThemeIcon, type WebviewPanel } from "vscode";
import type { Run } from "../api";
import type { Client } from "../server/client";
import { history, type PastRun } from "../server/protocol";
import { brief, printable } from "../text";
import { code, json, paragraph, section, sourceButton } from "./html";
import { showPage } from "./page";
import { Row } from "./tree";

const ICONS: Record<Run["status"], ThemeIcon> = {
  running: new ThemeIcon("sync~spin"),
  completed: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")),
  blocked: new ThemeIcon("circle-slash", new ThemeColor("list.warningForeground")),
  failed: new ThemeIcon("error", new ThemeColor("list.errorForeground")),
  stopped: new ThemeIcon("debug-stop"),
};

const duration = ({ durationMs: ms }: Run) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
const outcome = (run: Run) => `${run.timedOut ? "timed out" : run.status}, ${duration(run)}`;
const timeOf = (past: PastRun) => new Date(past.time).toLocaleTimeString();

export async function runRows(client: Client): Promise<Row[]> {
  const { runs } = await client.sendRequest(history, {});
  return runs.toReversed().map((past) => {
    const { event, run } = past;
    return new Row(event, {
      id: run.id,
      description: `${outcome(run)} · ${brief(run.command)}`,
      tooltip: printable(`${run.command}\n${timeOf(past)}: ${outcome(run)}`),
      iconPath: ICONS[run.status],
      command: { title: "Show", command: "hookLsp.showRun", arguments: [past] },
    });
  });
}

let shown: WebviewPanel | undefined;

export function showRun(past: PastRun): void {
  const { event, run, input } = past;
  const exit = run.exitCode === null ? "" : ` Exit code ${run.exitCode}.`;
  const decision = run.decision === "none" ? "It made no decision" : `Decision: ${run.decision}`;
  const output = (text: string) => (text.trim() ? [code(text.trimEnd())] : []);
  shown?.dispose();
  shown = showPage({
    title: `${event} at ${timeOf(past)}`,
    heading: `${event}: ${outcome(run)}`,
    body: [
      code(run.command),
      sourceButton(run.source),
      ...section("Verdict", [
        paragraph(`${decision}.${exit}`),
        ...run.entries.map(({ kind, text }) => paragraph(`${kind}: ${text}`)),
      ]),
      ...section("Standard output", output(run.stdout)),
      ...section("Standard error", output(run.stderr)),
      ...section("Input", [input ? json(input) : paragraph("It was too large to keep.")]),
    ],
  });
}
