/** The configured hooks, by folder, host and event. */
import { ThemeColor, ThemeIcon, workspace } from "vscode";
import type { Client } from "../server/client";
import { catalog, type CatalogHost, list, type ListedHook } from "../server/protocol";
import { brief, oneLine, printable } from "../text";
import { placeOf, withShortPaths } from "./places";
import { Row } from "./tree";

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
  const { hooks, warnings } = await client.sendRequest(list, { workspace: folder });
  const withSkipped = workspace.getConfiguration("hookLsp").get<boolean>("show.skippedHooks");
  const shown = hooks.filter((hook) => withSkipped || !hook.skipped);
  const iconPath = new ThemeIcon("warning", new ThemeColor("list.warningForeground"));
  return [
    ...hosts.flatMap((host) =>
      hostRow(
        host,
        shown.filter((hook) => hook.host === host.name),
      ),
    ),
    ...warnings.map((warning) => new Row(withShortPaths(warning), { iconPath, tooltip: printable(warning) })),
  ];
}

function hostRow(host: CatalogHost, hooks: ListedHook[]): Row[] {
  if (!hooks.length) return [];
  const events = [...new Set(hooks.map((hook) => hook.event))].map((event) => {
    const tooltip = host.events.find(({ name }) => name === event)?.doc;
    return new Row(event, { tooltip }, hooks.filter((hook) => hook.event === event).map(hookRow));
  });
  const inForce = hooks.filter((hook) => !hook.skipped).length;
  const description = `${inForce} in force${inForce < hooks.length ? `, ${hooks.length - inForce} skipped` : ""}`;
  return [new Row(host.title, { description }, events)];
}

function hookRow(hook: ListedHook): Row {
  const command = { title: "Open", command: "hookLsp.openSource", arguments: [hook.source] };
  const facts = [
    hook.command,
    `From: ${placeOf(hook.source)} (${hook.scope})`,
    hook.matcher && `Matcher: ${hook.matcher}`,
    hook.if && `If: ${hook.if}`,
    hook.timeout && `Timeout: ${hook.timeout} s`,
    hook.skipped && `Skipped: ${hook.skipped}`,
  ];
  const looks = {
    command,
    description: oneLine([hook.scope, hook.if ?? hook.matcher].filter(Boolean).join(" · ")),
    tooltip: printable(facts.filter(Boolean).join("\n")),
    iconPath: new ThemeIcon(hook.skipped ? "circle-slash" : "zap"),
  };
  // A row of its own, as a side bar has no room for the reason after the command.
  const why = hook.skipped
    ? [new Row("", { command, description: oneLine(hook.skipped), tooltip: looks.tooltip })]
    : [];
  return new Row(brief(hook.command, 32), looks, why);
}
