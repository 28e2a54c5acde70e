/** The server's own messages, beside those of LSP. */
import { NotificationType, RequestType } from "vscode-languageclient/node";
import type { Evaluation, Json, Run, RunNotice, Source, ToolCall, Verdict } from "../api";

export interface Listed {
  host: string;
  scope: string;
  source: Source;
  state: "active" | "skipped" | "dead";
  reason: string | null;
}

export interface ListedHook extends Listed {
  event: string;
  matcher: string | null;
  if: string | null;
  command: string;
  timeout: number | null;
  problems: string[];
  plugin: string | null;
  relay: string | null;
}

export interface ListedRule extends Listed {
  decision: string;
  rule: string;
}

interface Listing {
  hooks: ListedHook[];
  rules: ListedRule[];
  warnings: string[];
}

/** A run in a real agent, with null for what its transcript does not have. */
export interface AgentRun extends Omit<Run, "command" | "source" | "durationMs"> {
  command: string | null;
  source: Run["source"] | null;
  durationMs: number | null;
}

export interface PastRun<Kind = Run> extends Omit<RunNotice, "run"> {
  run: Kind;
  time: string;
  host: string;
  input: Json | null;
}

export type RunningHook = InSession<Omit<PastRun, "input">>;

export interface VerdictReport {
  verdict: Verdict;
  /** The verdict in words. */
  lines: string[];
}

export interface TrustItem {
  sign: "+" | "-" | "~";
  text: string;
  source: Source | null;
  note: string | null;
  diff: string[];
  entries: string[];
}

export interface TrustQuestion {
  title: string;
  question: string;
  sections: { title: string; items: TrustItem[] }[];
  files: string[];
  choices: string[];
}

export interface CatalogHost {
  name: string;
  title: string;
  events: { name: string; doc: string }[];
  recipes: { name: string; title: string; doc: string }[];
}

export interface Permission extends ToolCall {
  subject: string | null;
  reason: string | null;
  hooks: Pick<Run, "command" | "source">[];
  change: { uri: string; before: string; after: string } | null;
  replacement: { uri: string; old: string; new: string; reason: string } | null;
  choices: string[];
}

type InSession<T> = T & { sessionId: string };

export const request = <Params, Result>(method: string) => new RequestType<Params, Result, void>(method);

export const open = request<Json, InSession<{ warnings: string[] }>>("hooks/session/open");
export const list = request<{ workspace?: string }, Listing>("hooks/list");
export const history = request<object, { runs: PastRun[]; recorded?: PastRun<AgentRun>[] }>("hooks/history");
export const catalog = request<object, { hosts: CatalogHost[] }>("hooks/catalog");
export const socket = request<object, { path: string | null }>("hooks/socket");
export const running = request<object, { running: RunningHook[] }>("hookLsp/running");
export const stopRun = request<{ id?: string }, boolean>("hookLsp/stopRun");

export const trust = request<TrustQuestion, string | null>("hookLsp/trust");
export const verdict = new NotificationType<VerdictReport>("hookLsp/verdict");
export const permission = request<Permission, string | null>("hooks/permission");
export const evaluate = request<InSession<Evaluation>, object>("hooks/evaluate");
export const didStart = new NotificationType<InSession<RunNotice>>("hooks/didStart");
export const didFinish = new NotificationType<InSession<RunNotice>>("hooks/didFinish");
export const rewake = new NotificationType<InSession<{ reason: string }>>("hooks/rewake");
export const didChange = new NotificationType<object>("hooks/didChange");
