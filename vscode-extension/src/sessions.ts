/** The exported API: other extensions' conversations, on this window's server. */
import { type CancellationToken, EventEmitter } from "vscode";
import type * as api from "./api";
import type { Client } from "./server/client";
import * as protocol from "./server/protocol";
import type { Server } from "./server/server";

export function createApi(server: Server): api.HookLspApi {
  const sessions = new Map<string, Session>();

  server.onWillStart((client) => {
    client.onNotification(protocol.didStart, ({ sessionId, ...run }) =>
      sessions.get(sessionId)?.started.fire(run),
    );
    client.onNotification(protocol.didFinish, ({ sessionId, ...run }) =>
      sessions.get(sessionId)?.finished.fire(run),
    );
    client.onNotification(protocol.rewake, ({ sessionId, ...why }) =>
      sessions.get(sessionId)?.rewoken.fire(why),
    );
    client.onRequest(protocol.evaluate, ({ sessionId, ...request }, token) => {
      const evaluator = sessions.get(sessionId)?.evaluators[request.handler.type];
      if (!evaluator) throw new Error(`The agent does not evaluate ${request.handler.type} handlers.`);
      return evaluator(request, token);
    });
  });
  server.onDidChangeState(() => sessions.forEach((session) => session.end()));

  return {
    version: 1,
    async openSession({ workspace, evaluators = {}, ...options }, token) {
      const client = await server.client();
      const evaluates = (["prompt", "agent", "mcp_tool"] as const).filter((type) => evaluators[type]);
      const params = { ...options, workspace: workspace.toString(), evaluates };
      const { sessionId, warnings } = await client.sendRequest(protocol.open, params, token);
      const session = new Session(client, sessionId, warnings, evaluators);
      sessions.set(sessionId, session);
      session.onDidClose(() => sessions.delete(sessionId));
      return session;
    },
  };
}

class Session implements api.Session {
  readonly started = new EventEmitter<api.RunNotice>();
  readonly finished = new EventEmitter<api.RunNotice>();
  readonly rewoken = new EventEmitter<{ reason: string }>();
  readonly #closed = new EventEmitter<void>();
  readonly onDidStartRun = this.started.event;
  readonly onDidFinishRun = this.finished.event;
  readonly onDidRewake = this.rewoken.event;
  readonly onDidClose = this.#closed.event;
  #client: Client | undefined;

  constructor(
    client: Client,
    readonly id: string,
    readonly warnings: string[],
    readonly evaluators: NonNullable<api.SessionOptions["evaluators"]>,
  ) {
    this.#client = client;
  }

  authorize(call: api.ToolUse, token?: CancellationToken): Promise<api.Authorization> {
    return this.#send("hooks/authorize", call, token);
  }

  dispatch(event: string, input?: api.Json, token?: CancellationToken): Promise<api.Verdict> {
    return this.#send("hooks/dispatch", { event, input }, token);
  }

  toolCall(action: api.Action, args: api.Json): Promise<api.ToolCall> {
    return this.#send("hooks/toolCall", { action, arguments: args });
  }

  update(changes: api.SessionChanges): Promise<{ warnings: string[] }> {
    return this.#send("hooks/session/update", changes);
  }

  interrupt(): Promise<void> {
    return this.#send("hooks/session/interrupt", {});
  }

  async close(): Promise<void> {
    if (this.#client) await this.#send("hooks/session/close", {});
    this.end();
  }

  end(): void {
    if (!this.#client) return;
    this.#client = undefined;
    this.#closed.fire();
  }

  async #send<Result>(method: string, params: object, token?: CancellationToken): Promise<Result> {
    if (!this.#client) throw new Error("The session is closed, or hook-lsp has stopped since it was opened.");
    return this.#client.sendRequest(
      protocol.request<object, Result>(method),
      { ...params, sessionId: this.id },
      token,
    );
  }
}
