/** The recent runs, and the page for one of them. */
import { commands, ThemeColor, ThemeIcon, type WebviewPanel } from "vscode";
import type { Run } from "../api";
import type { Client } from "../server/client";
import { type AgentRun, history, type PastRun } from "../server/protocol";
import { brief, printable } from "../text";
import { code, json, paragraph, section, sourceButton } from "./html";
import { type Page, showPage } from "./page";
import { Row } from "./tree";

const ICONS: Record<Run["status"], ThemeIcon> = {
  running: new ThemeIcon("sync~spin"),
  completed: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")),
  blocked: new ThemeIcon("circle-slash", new ThemeColor("list.warningForeground")),
  failed: new ThemeIcon("error", new ThemeColor("list.errorForeground")),
  stopped: new ThemeIcon("debug-stop"),
};

type Shown = PastRun<AgentRun> & { byAgent: boolean };

const duration = (ms: number) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
const outcome = ({ timedOut, status, durationMs: ms }: AgentRun) =>
  `${timedOut ? "timed out" : status}${ms === null ? "" : `, ${duration(ms)}`}`;
const commandOf = (run: AgentRun) => run.command ?? "(the transcript does not name the hook)";

function timeOf(past: Shown): string {
  const time = new Date(past.time);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString() : time.toLocaleString();
}

export async function runRows(client: Client): Promise<Row[]> {
  const { runs, recorded = [] } = await client.sendRequest(history, { recorded: true });
  const all: Shown[] = [
    ...runs.map((past) => ({ ...past, byAgent: false })),
    ...recorded.map((past) => ({ ...past, byAgent: true })),
  ];
  all.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  return all.toReversed().map((past) => {
    const { event, run } = past;
    return new Row(event, {
      id: run.id,
      description: `${outcome(run)} · ${past.byAgent ? `${past.host} · ` : ""}${brief(commandOf(run))}`,
      tooltip: printable(`${commandOf(run)}\n${timeOf(past)}: ${outcome(run)}`),
      iconPath: ICONS[run.status],
      contextValue: past.input ? "savable" : "",
      command: { title: "Show", command: "hookLsp.showRun", arguments: [past] },
    });
  });
}

let shown: WebviewPanel | undefined;

export function showRun(past: Shown): void {
  const { event, run, input } = past;
  const exit = run.exitCode === null ? "" : ` Exit code ${run.exitCode}.`;
  const decision = run.decision === "none" ? "It made no decision" : `Decision: ${run.decision}`;
  const output = (text: string) => (text.trim() ? [code(text.trimEnd())] : []);
  shown?.dispose();
  const noInput = past.byAgent
    ? "The transcript does not have it, or it is too large."
    : "It was too large to keep.";
  const page: Page = {
    title: `${event} at ${timeOf(past)}`,
    heading: `${event}: ${outcome(run)}`,
    body: [
      code(commandOf(run)),
      ...(run.source ? [sourceButton(run.source)] : []),
      ...(past.byAgent ? [paragraph(`From the transcript of a real conversation (${past.host}).`)] : []),
      ...section("Verdict", [
        paragraph(`${decision}.${exit}`),
        ...run.entries.map(({ kind, text }) => paragraph(`${kind}: ${text}`)),
      ]),
      ...section("Standard output", output(run.stdout)),
      ...section("Standard error", output(run.stderr)),
      ...section("Input", [input ? json(input) : paragraph(noInput)]),
    ],
    choices: input ? ["Save as a Test"] : [],
  };
  shown = showPage(page, () => void commands.executeCommand("hookLsp.saveTest", past));
}
