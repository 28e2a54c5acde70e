/**
 * What the extension `hook-lsp.hook-lsp` exports. This file has only types, so an agent can copy it.
 * The fields are those of the `hooks/*` protocol, which docs/protocol.md explains.
 */
import type { CancellationToken, Event, Uri } from "vscode";

export interface HookLspApi {
  readonly version: 1;
  /** Starts the server if need be. If the project needs trust, it resolves once the user has answered. */
  openSession(options: SessionOptions, token?: CancellationToken): Promise<Session>;
}

export type Json = Record<string, unknown>;
export type Host = "abacus" | "claude" | "hipmmcode" | "gemini" | "codex" | "copilot" | "cursor";
export type PermissionMode = "default" | "acceptEdits" | "plan" | "auto" | "dontAsk" | "bypassPermissions";

export interface SessionOptions {
  host: Host;
  workspace: Uri;
  sessionId?: string;
  settings?: string[];
  permissionMode?: PermissionMode;
  transcriptPath?: string;
  provider?: "local" | "hosted";
  safeMode?: boolean;
  idleSeconds?: number;
  /** The handler types that need the agent's model or MCP servers. One that is left out is skipped. */
  evaluators?: {
    prompt?: Evaluator<ModelAnswer>;
    agent?: Evaluator<ModelAnswer>;
    mcp_tool?: Evaluator<ToolAnswer>;
  };
}

export type Evaluator<Answer> = (request: Evaluation, token: CancellationToken) => Promise<Answer>;

export interface Evaluation {
  event: string;
  handler: Json & { type: "prompt" | "agent" | "mcp_tool" };
  input: Json;
}

export interface ModelAnswer {
  ok: boolean;
  reason?: string;
  impossible?: boolean;
}

export interface ToolAnswer {
  text: string;
  isError?: boolean;
}

/** One conversation. Cancelling a request stops its hooks and withdraws its prompt. */
export interface Session {
  readonly id: string;
  readonly warnings: readonly string[];
  /** Ask before each tool call. A rejection is not an allow. */
  authorize(call: ToolUse, token?: CancellationToken): Promise<Authorization>;
  dispatch(event: string, input?: Json, token?: CancellationToken): Promise<Verdict>;
  /** One of the agent's own actions, under the names that hooks and rules are written for. */
  toolCall(action: Action, args: Json): Promise<ToolCall>;
  update(changes: SessionChanges): Promise<{ warnings: string[] }>;
  interrupt(): Promise<void>;
  /** It does not fire SessionEnd: dispatch that first. */
  close(): Promise<void>;
  readonly onDidStartRun: Event<RunNotice>;
  readonly onDidFinishRun: Event<RunNotice>;
  readonly onDidRewake: Event<{ reason: string }>;
  /** Also when the server stops or restarts. Requests are rejected from then on: open a new session. */
  readonly onDidClose: Event<void>;
}

export type Action = "shell" | "read" | "write" | "edit" | "delete" | "grep" | "glob" | "mcp";

export interface SessionChanges {
  permissionMode?: PermissionMode;
  cwd?: string;
  attach?: string[];
  detach?: string[];
}

export interface ToolCall {
  toolName: string;
  toolInput: Json;
}

export interface ToolUse extends ToolCall {
  toolUseId?: string;
  requiresConfirmation?: boolean;
  autoDecision?: "allow" | "refuse";
}

export interface Authorization {
  allowed: boolean;
  /** Run exactly this: a hook may have rewritten it. */
  toolInput: Json;
  reason: string | null;
  decidedBy: "hook" | "rule" | "mode" | "user";
  continue: boolean;
  retry: boolean;
  context: string[];
  verdicts: Verdict[];
}

export type Decision = "none" | "allow" | "ask" | "defer" | "block";

export interface Verdict {
  event: string;
  decision: Decision;
  reason: string | null;
  continue: boolean;
  stopReason: string | null;
  context: string[];
  messages: string[];
  warnings: string[];
  updatedInput: Json | null;
  updatedToolOutput: unknown;
  updatedPermissions: Json[] | null;
  sessionTitle: string | null;
  retry: boolean;
  extra: Json;
  runs: Run[];
}

export interface Run {
  id: string;
  command: string;
  source: Source;
  status: "running" | "completed" | "blocked" | "failed" | "stopped";
  exitCode: number | null;
  stdout: string;
  stderr: string;
  durationMs: number;
  entries: { kind: "warning" | "feedback" | "stop" | "error"; text: string }[];
  timedOut: boolean;
  decision: Decision;
}

export interface RunNotice {
  event: string;
  run: Run;
}

/** An LSP location. */
export interface Source {
  uri: string;
  range: Record<"start" | "end", { line: number; character: number }>;
}
