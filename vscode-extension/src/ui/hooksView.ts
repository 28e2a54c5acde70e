/** The configured hooks and permission rules, by folder, host and event. */
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, workspace } from "vscode";
import type { Client } from "../server/client";
import {
  catalog,
  type CatalogHost,
  list,
  type Listed,
  type ListedHook,
  type ListedRule,
} from "../server/protocol";
import { brief, oneLine, printable } from "../text";
import { placeOf, withShortPaths } from "./places";
import { Row } from "./tree";

const WARNING = new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
const STATES = {
  skipped: { title: "Skipped", icon: new ThemeIcon("circle-slash") },
  dead: { title: "Dead", icon: new ThemeIcon("error", new ThemeColor("list.errorForeground")) },
};

export async function hookRows(client: Client): Promise<Row[]> {
  const { hosts } = await client.sendRequest(catalog, {});
  const folders = (workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
  if (folders.length < 2) return folderRows(client, hosts);
  const rows = folders.map(async ({ name, uri }) => {
    const children = await folderRows(client, hosts, uri.toString());
    const description = children.length ? undefined : "no hooks";
    return new Row(name, { iconPath: new ThemeIcon("root-folder"), description }, children);
  });
  return Promise.all(rows);
}

async function folderRows(client: Client, hosts: CatalogHost[], folder?: string): Promise<Row[]> {
  const { hooks, rules, warnings } = await client.sendRequest(list, { workspace: folder });
  const withSkipped = workspace.getConfiguration("hookLsp").get<boolean>("show.skippedHooks");
  const rows = hosts.flatMap((host) => {
    const isShown = (entry: Listed) => entry.host === host.name && (withSkipped || entry.state === "active");
    return hostRow(host, hooks.filter(isShown), rules.filter(isShown));
  });
  const warningRow = (warning: string) =>
    new Row(withShortPaths(warning), { iconPath: WARNING, tooltip: printable(warning) });
  return [...rows, ...warnings.map(warningRow)];
}

function hostRow(host: CatalogHost, hooks: ListedHook[], rules: ListedRule[]): Row[] {
  const rows = [...new Set(hooks.map((hook) => hook.event))].map((event) => {
    const tooltip = host.events.find(({ name }) => name === event)?.doc;
    return new Row(event, { tooltip }, hooks.filter((hook) => hook.event === event).map(hookRow));
  });
  if (rules.length) {
    // A personal file gathers hundreds, which would push the next host out of sight.
    const looks = { description: tally(rules), collapsibleState: TreeItemCollapsibleState.Collapsed };
    rows.push(new Row("Permission rules", looks, rules.map(ruleRow)));
  }
  return rows.length
    ? [new Row(host.title, { description: hooks.length ? tally(hooks) : "no hooks" }, rows)]
    : [];
}

function tally(entries: Listed[]): string {
  const count = (state: string) => entries.filter((entry) => entry.state === state).length;
  const others = ["dead", "skipped"].filter(count).map((state) => `${count(state)} ${state}`);
  return [`${count("active")} in force`, ...others].join(", ");
}

function hookRow(hook: ListedHook): Row {
  const facts = [
    hook.command,
    hook.plugin && `Plugin: ${hook.plugin}`,
    hook.matcher && `Matcher: ${hook.matcher}`,
    hook.if && `If: ${hook.if}`,
    hook.timeout ? `Timeout: ${hook.timeout} s` : null,
  ];
  const description = [hook.plugin ?? hook.scope, hook.if ?? hook.matcher].filter(Boolean).join(" · ");
  const icon = hook.problems.length ? WARNING : new ThemeIcon("zap");
  return entryRow(hook, { label: hook.command, description, icon, facts, problems: hook.problems });
}

function ruleRow(rule: ListedRule): Row {
  const description = `${rule.decision} · ${rule.scope}`;
  const icon = new ThemeIcon(rule.decision === "allow" ? "pass" : "shield");
  return entryRow(rule, { label: rule.rule, description, icon, facts: [rule.rule], problems: [] });
}

interface Looks {
  label: string;
  description: string;
  /** Of an entry that is in force. */
  icon: ThemeIcon;
  facts: (string | null)[];
  problems: string[];
}

function entryRow(entry: Listed, { label, description, icon, facts, problems }: Looks): Row {
  const command = { title: "Open", command: "hookLsp.openSource", arguments: [entry.source] };
  const state = entry.state === "active" ? [] : [`${STATES[entry.state].title}: ${entry.reason}`];
  const notes = [...state, ...problems];
  const origin = `From: ${placeOf(entry.source)} (${entry.scope})`;
  const tooltip = printable([...facts, origin, ...notes].filter(Boolean).join("\n"));
  const iconPath = entry.state === "active" ? icon : STATES[entry.state].icon;
  // Rows of their own, as a side bar has no room for a reason after the command.
  const why = notes.map(
    (note) => new Row("", { command, description: oneLine(withShortPaths(note)), tooltip }),
  );
  return new Row(brief(label, 32), { command, description: oneLine(description), tooltip, iconPath }, why);
}
