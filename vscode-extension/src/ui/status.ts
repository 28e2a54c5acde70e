/** The status bar item: the server's state, the hooks that run, and the questions that wait. */
import { commands, Disposable, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import { type ProgressToken, WorkDoneProgressCancelNotification } from "vscode-languageclient/node";
import { running, stopRun } from "../server/protocol";
import type { Server } from "../server/server";
import { brief, oneLine, withoutIcons } from "../text";
import type { Prompts } from "./prompts";

interface Look {
  text: string;
  tooltip: string;
  command: string;
  alarm?: "error" | "warning";
}

export class Status {
  readonly #item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  readonly #running = new Map<ProgressToken, string>();
  readonly #subscriptions: Disposable;

  constructor(
    private readonly server: Server,
    private readonly prompts: Prompts,
  ) {
    this.#item.name = "Hooks";
    this.#subscriptions = Disposable.from(
      this.#item,
      server.onWillStart((client) => {
        client.middleware.handleWorkDoneProgress = (token, progress, next) => {
          if (progress.kind === "begin") this.#running.set(token, progress.title);
          if (progress.kind === "end") {
            this.#running.delete(token);
            next(token, progress); // so that the library forgets the token
          }
          this.#render();
        };
      }),
      server.onDidChangeState(() => {
        this.#running.clear();
        this.#render();
      }),
      prompts.onDidChange(() => this.#render()),
      workspace.onDidChangeConfiguration(() => this.#render()),
    );
  }

  /** Of several hooks it asks which, as they may belong to different agents. */
  async stopHooks(): Promise<void> {
    const client = await this.server.client();
    const hooks = (await client.sendRequest(running, {})).running.map(({ event, host, run }) => ({
      label: withoutIcons(brief(run.command, 80)),
      description: `${event} · ${host}`,
      id: run.id,
    }));
    const all = { label: "All running hooks", id: undefined };
    const chosen =
      hooks.length > 1 ? await window.showQuickPick([...hooks, all], { title: "Stop Which Hook?" }) : all;
    if (!chosen) return;
    for (const { id } of chosen === all ? hooks : [chosen]) await client.sendRequest(stopRun, { id });
    // A run of tests has progress of its own.
    for (const token of chosen === all ? [...this.#running.keys()] : []) {
      await client.sendNotification(WorkDoneProgressCancelNotification.type, { token });
    }
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #render(): void {
    void commands.executeCommand("setContext", "hookLsp.busy", this.#running.size > 0);
    const look = this.#look();
    if (!look) {
      this.#item.hide();
      return;
    }
    this.#item.text = look.text;
    this.#item.tooltip = look.tooltip;
    this.#item.command = look.command;
    this.#item.backgroundColor = look.alarm && new ThemeColor(`statusBarItem.${look.alarm}Background`);
    this.#item.show();
  }

  #look(): Look | undefined {
    const { state } = this.server;
    const { waiting } = this.prompts;
    const shown = workspace.getConfiguration("hookLsp").get<string>("show.status");
    const [latest, ...others] = [...this.#running.values()].reverse();
    const usual = { tooltip: "Show hooks and runs", command: "hookLsp.showHooks" };

    if (state === "stopped") {
      return {
        text: "$(error) Hooks: stopped",
        tooltip: "Restart hook-lsp",
        command: "hookLsp.restart",
        alarm: "error",
      };
    }
    if (waiting) {
      const text = `$(question) Hooks: ${waiting} waiting`;
      return { text, tooltip: "Go to the waiting question", command: "hookLsp.showPrompt", alarm: "warning" };
    }
    if (latest !== undefined && shown !== "never") {
      const more = others.length ? ` (+${others.length})` : "";
      return { ...usual, text: `$(sync~spin) ${withoutIcons(oneLine(latest, 60))}${more}` };
    }
    if (state === "asleep" || shown !== "always") return undefined;
    if (state === "starting") return { ...usual, text: "$(sync~spin) Hooks: starting" };
    if (workspace.isTrusted) return { ...usual, text: "$(zap) Hooks" };
    const tooltip = "In Restricted Mode hook files are checked, but nothing from the workspace runs";
    return { ...usual, text: "$(shield) Hooks: restricted", tooltip };
  }
}
