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
import { Row, wrapped } from "./tree";

const WARNING = new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
const COLLAPSED = { collapsibleState: TreeItemCollapsibleState.Collapsed };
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
  return [...warnings.map(warningRow), ...rows];
}

/** It stands above the hooks, and so is folded to its first line. */
function warningRow(warning: string): Row {
  const [first = "", ...rest] = wrapped(withShortPaths(warning));
  const looks = { iconPath: WARNING, tooltip: printable(warning) };
  const lines = rest.map((line) => new Row(line, { tooltip: looks.tooltip }));
  return lines.length ? new Row(`${first}…`, { ...looks, ...COLLAPSED }, lines) : new Row(first, looks);
}

function hostRow(host: CatalogHost, hooks: ListedHook[], rules: ListedRule[]): Row[] {
  const own = hooks.filter((hook) => !hook.relay);
  const relays = byFile(hooks.filter((hook) => hook.relay));
  const rows = [...new Set(own.map((hook) => hook.event))].map((event) => {
    const tooltip = host.events.find(({ name }) => name === event)?.doc;
    return new Row(event, { tooltip }, own.filter((hook) => hook.event === event).map(hookRow));
  });
  rows.push(...relays.map(relayRow));
  if (rules.length) {
    // A personal file gathers hundreds, which would push the next host out of sight.
    const looks = { description: tally(rules), ...COLLAPSED };
    rows.push(new Row("Permission rules", looks, rules.map(ruleRow)));
  }
  return rows.length
    ? [
        new Row(
          host.title,
          { description: own.length ? tally(own) : relays.length ? "connected" : "no hooks" },
          rows,
        ),
      ]
    : [];
}

function tally(entries: Listed[]): string {
  const count = (state: string) => entries.filter((entry) => entry.state === state).length;
  const others = ["dead", "skipped"].filter(count).map((state) => `${count(state)} ${state}`);
  return [`${count("active")} active`, ...others].join(", ");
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

type Relays = [ListedHook, ...ListedHook[]];

/** Entries in different states stay apart, so that one which is dead is seen. */
function byFile(relays: ListedHook[]): Relays[] {
  const groups = new Map<string, Relays>();
  for (const hook of relays) {
    const key = JSON.stringify([hook.source.uri, hook.relay, hook.state, hook.reason]);
    groups.set(key, [...(groups.get(key) ?? []), hook] as Relays);
  }
  return [...groups.values()];
}

function relayRow(entries: Relays): Row {
  const [first] = entries;
  const label = first.relay ?? "";
  const description = `${entries.length} event${entries.length > 1 ? "s" : ""} · ${first.scope}`;
  const facts = [label, `Events: ${entries.map((hook) => hook.event).join(", ")}`];
  const problems = [...new Set(entries.flatMap((hook) => hook.problems))];
  const icon = problems.length ? WARNING : new ThemeIcon("plug");
  return entryRow(first, { label, description, icon, facts, problems });
}

function ruleRow(rule: ListedRule): Row {
  const description = `${rule.decision} · ${rule.scope}`;
  const icon = new ThemeIcon(rule.decision === "allow" ? "pass" : "shield");
  return entryRow(rule, { label: rule.rule, description, icon, facts: [rule.rule], problems: [] });
}

interface Looks {
  label: string;
  description: string;
  /** Of an entry that is active. */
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
  const lines = notes.flatMap((note) => wrapped(withShortPaths(note)));
  const why = lines.map((line) => new Row("", { command, description: line, tooltip }));
  return new Row(brief(label, 32), { command, description: oneLine(description), tooltip, iconPath }, why);
}
