/** The running hooks, and the recent runs. */
import { ThemeColor, ThemeIcon } from "vscode";
import type { Run } from "../api";
import type { Client } from "../server/client";
import { history, running, type RunningHook } from "../server/protocol";
import { brief, printable } from "../text";
import { commandOf, outcome, type Shown, timeOf } from "./runPage";
import { Row } from "./tree";

const ICONS: Record<Run["status"], ThemeIcon> = {
  running: new ThemeIcon("sync~spin"),
  completed: new ThemeIcon("pass", new ThemeColor("testing.iconPassed")),
  blocked: new ThemeIcon("circle-slash", new ThemeColor("list.warningForeground")),
  failed: new ThemeIcon("error", new ThemeColor("list.errorForeground")),
  stopped: new ThemeIcon("stop-circle", new ThemeColor("descriptionForeground")),
};

export async function runRows(client: Client): Promise<Row[]> {
  // In this order, a hook that ends in between is in both answers, and not in neither.
  const { running: started } = await client.sendRequest(running, {});
  const { runs, recorded = [] } = await client.sendRequest(history, { recorded: true });
  const all: Shown[] = [
    ...runs.map((past) => ({ ...past, byAgent: false })),
    ...recorded.map((past) => ({ ...past, byAgent: true })),
  ];
  all.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const unfinished = started.filter(({ run }) => !runs.some((past) => past.run.id === run.id));
  return [...unfinished.toReversed().map(runningRow), ...all.toReversed().map(pastRow)];
}

function runningRow(hook: RunningHook): Row {
  const { event, run, host, sessionId } = hook;
  return new Row(event, {
    id: run.id,
    description: `running · ${host} · ${brief(run.command)}`,
    tooltip: printable(`${run.command}\nSince ${timeOf(hook)}, in the conversation ${sessionId} (${host})`),
    iconPath: ICONS.running,
    contextValue: "running",
    command: { title: "Open", command: "hookLsp.openSource", arguments: [run.source] },
  });
}

function pastRow(past: Shown): Row {
  const { event, run } = past;
  return new Row(event, {
    id: run.id,
    description: `${outcome(run)} · ${past.byAgent ? `${past.host} · ` : ""}${brief(commandOf(run))}`,
    tooltip: printable(`${commandOf(run)}\n${timeOf(past)}: ${outcome(run)}`),
    iconPath: ICONS[run.status],
    contextValue: past.input ? "savable" : "",
    command: { title: "Show", command: "hookLsp.showRun", arguments: [past] },
  });
}
