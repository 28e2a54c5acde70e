/** The page for one run, and the one for the verdict of an event that was fired by hand. */
import { commands, type WebviewPanel } from "vscode";
import type { Client } from "../server/client";
import { type AgentRun, history, type PastRun, type VerdictReport } from "../server/protocol";
import { brief } from "../text";
import { code, element, folded, type Html, json, paragraph, section, sourceButton } from "./html";
import { type Page, showPage } from "./page";
import { withShortPaths } from "./places";

export type Shown = PastRun<AgentRun> & { byAgent: boolean };

const duration = (ms: number) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
export const outcome = ({ timedOut, status, durationMs: ms }: AgentRun) =>
  `${timedOut ? "timed out" : status}${ms === null ? "" : `, ${duration(ms)}`}`;
export const commandOf = (run: AgentRun) => run.command ?? "(the transcript does not name the hook)";

export function timeOf(record: { time: string }): string {
  const time = new Date(record.time);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toLocaleTimeString() : time.toLocaleString();
}

let shown: WebviewPanel | undefined;

/** In place of the last one. `past` is the run that can be saved as a test. */
function show(page: Page, past?: Shown): void {
  shown?.dispose();
  const choices = past?.input ? ["Save as a Test"] : [];
  shown = showPage({ ...page, choices }, () => void commands.executeCommand("hookLsp.saveTest", past));
}

export function showRun(past: Shown): void {
  const { event, run } = past;
  const title = `${event} at ${timeOf(past)}`;
  show({ title, heading: `${event}: ${outcome(run)}`, body: details(past) }, past);
}

export async function showVerdict(client: Client, { verdict, lines }: VerdictReport): Promise<void> {
  const recent = (await client.sendRequest(history, {})).runs.map((past) => ({ ...past, byAgent: false }));
  const runs = verdict.runs.flatMap(({ id }) => recent.filter((past) => past.run.id === id));
  const runPart = (past: Shown) =>
    folded(`${brief(commandOf(past.run), 60)}: ${outcome(past.run)}`, ...details(past));
  const body = [
    ...lines.filter((line) => !line.startsWith("Ran ")).map(labelled),
    ...section(runs.length > 1 ? "The hooks that ran" : "The hook that ran", runs.map(runPart)),
  ];
  const decision = verdict.continue ? verdict.decision.replace("none", "go ahead") : "the turn ends";
  show(
    { title: "Verdict", heading: `${verdict.event}: ${decision}`, body },
    runs.length === 1 ? runs[0] : undefined,
  );
}

/** A line such as "The model is told: …". */
function labelled(line: string): Html {
  const [, label, text = ""] = /^([\w ]+: )(.*)$/s.exec(line) ?? [];
  if (!label) return paragraph(withShortPaths(line));
  return element("p", [element("strong", label), element("span", text)]);
}

/** The text scrolls by itself, so the server's last line about what it has cut is put below it. */
function output(text: string): Html[] {
  const [, kept = text, mark] = /^(.*)\n(… \([\d,]+ more characters\))$/s.exec(text) ?? [];
  const notes = mark ? [element("p", mark, { class: "note" })] : [];
  return text.trim() ? [element("pre", kept.trimEnd(), { class: "output" }), ...notes] : [];
}

function details({ run, input, host, byAgent }: Shown): Html[] {
  const exit = run.exitCode === null ? "" : ` Exit code ${run.exitCode}.`;
  const decision = run.decision === "none" ? "It made no decision" : `Decision: ${run.decision}`;
  const isUnfinished = (run.status === "stopped" || run.timedOut) && (run.stdout || run.stderr);
  const noInput = byAgent
    ? "The transcript does not have it, or it is too large."
    : "It was too large to keep.";
  return [
    code(commandOf(run)),
    ...(run.source ? [sourceButton(run.source)] : []),
    ...(byAgent ? [paragraph(`From the transcript of a real conversation (${host}).`)] : []),
    ...section("Verdict", [
      paragraph(`${decision}.${exit}`),
      ...run.entries.map(({ kind, text }) => paragraph(`${kind}: ${text}`)),
      ...(isUnfinished ? [paragraph("It did not finish, so the output below decided nothing.")] : []),
    ]),
    ...section("Standard output", output(run.stdout)),
    ...section("Standard error", output(run.stderr)),
    ...section("Input", [input ? json(input) : paragraph(noInput)]),
  ];
}
