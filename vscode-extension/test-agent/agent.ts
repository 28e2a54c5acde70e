/**
 * An agent with no model: a test tells it what to do. It carries out each `~/agent/NAME.request` through
 * the API that hook-lsp exports, and writes `NAME.result`. What it hears goes to `~/agent/heard`.
 */
import * as fs from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { CancellationTokenSource, type ExtensionContext, extensions, Uri, workspace } from "vscode";
import type { HookLspApi, Host, Json, Session, ToolUse } from "../src/api";

type Request =
  | { do: "activate" }
  | { do: "open"; host: Host; folder: string }
  | { do: "authorize"; call: ToolUse }
  | { do: "dispatch"; event: string; input: Json }
  | { do: "cancel"; name: string }
  | { do: "interrupt" }
  | { do: "slowSaves" };

const FOLDER = path.join(homedir(), "agent");
const started = new Map<string, CancellationTokenSource>();
let session: Session | undefined;

const hear = (line: string) => fs.appendFileSync(path.join(FOLDER, "heard"), `${line}\n`);

async function carryOut(request: Request, { token }: CancellationTokenSource): Promise<unknown> {
  const hookLsp = await extensions.getExtension<HookLspApi>("hook-lsp.hook-lsp")?.activate();
  switch (request.do) {
    case "activate":
      return hookLsp?.version;
    case "open":
      session = await hookLsp?.openSession({
        host: request.host,
        workspace: Uri.file(request.folder),
        evaluators: {
          prompt: ({ handler }) => Promise.resolve({ ok: false, reason: `No to: ${String(handler.prompt)}` }),
        },
      });
      session?.onDidFinishRun(({ event, run }) => hear(`${event} ${run.status}`));
      session?.onDidClose(() => hear("closed"));
      return session?.warnings;
    case "authorize":
      return session?.authorize(request.call, token);
    case "dispatch":
      return session?.dispatch(request.event, request.input, token);
    case "cancel":
      return Promise.resolve(started.get(request.name)?.cancel());
    case "interrupt":
      return session?.interrupt();
    case "slowSaves": // as a formatter does
      return void workspace.onWillSaveTextDocument((event) => event.waitUntil(setTimeout(1000)));
  }
}

async function answer(name: string): Promise<void> {
  const file = (suffix: string) => path.join(FOLDER, `${name}.${suffix}`);
  const cancellation = new CancellationTokenSource();
  started.set(name, cancellation);
  const request = JSON.parse(fs.readFileSync(file("request"), "utf8")) as Request;
  const result = await carryOut(request, cancellation).catch((error: unknown) => ({ error: String(error) }));
  fs.writeFileSync(file("part"), JSON.stringify(result ?? null));
  fs.renameSync(file("part"), file("result"));
}

export function activate(context: ExtensionContext): void {
  const timer = setInterval(() => {
    for (const { name, ext } of fs
      .readdirSync(FOLDER)
      .sort()
      .map((each) => path.parse(each))) {
      if (ext === ".request" && !started.has(name)) void answer(name);
    }
  }, 50);
  context.subscriptions.push({ dispose: () => clearInterval(timer) });
  hear("ready");
}
