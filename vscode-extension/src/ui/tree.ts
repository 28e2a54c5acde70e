/** A tree view that the server fills. */
import { Disposable, EventEmitter, type Event, TreeItem, TreeItemCollapsibleState, window } from "vscode";
import type { Client } from "../server/client";
import type { Server } from "../server/server";
import { oneLine } from "../text";

const GATHER_MS = 150;
const FITTING = /\S.{0,33}(?= |$)|\S{1,34}/gu;

export class Row extends TreeItem {
  constructor(
    label: string,
    looks: Partial<TreeItem>,
    readonly children: Row[] = [],
  ) {
    super(
      oneLine(label),
      children.length ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None,
    );
    Object.assign(this, looks);
  }
}

/** A row cannot wrap, so a sentence gets as many as it needs in a side bar of the default width. */
export function wrapped(text: string): string[] {
  return oneLine(text, Infinity).match(FITTING) ?? [];
}

/** VS Code asks for the rows only while the view is visible. */
export function showTree(
  id: string,
  server: Server,
  stale: Event<void>,
  load: (client: Client) => Promise<Row[]>,
): Disposable {
  const changed = new EventEmitter<void>();
  let timer: NodeJS.Timeout | undefined;
  return Disposable.from(
    stale(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        changed.fire();
      }, GATHER_MS);
    }),
    window.registerTreeDataProvider<Row>(id, {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: async (row) =>
        row?.children ?? (server.state === "running" ? load(await server.client()) : []),
    }),
  );
}
