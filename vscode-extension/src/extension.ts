import type { ExtensionContext } from "vscode";
import type { HookLspApi } from "./api";
import { registerCommands } from "./commands";
import { Server } from "./server/server";
import { wakeWhenNeeded } from "./server/wake";
import { createApi } from "./sessions";
import { equipTerminals } from "./terminals";
import { showTests } from "./testing";
import { showMessages } from "./ui/messages";
import { Prompts } from "./ui/prompts";
import { answerQuestions } from "./ui/questions";
import { Status } from "./ui/status";
import { showViews } from "./ui/views";

let server: Server | undefined;

export function activate(context: ExtensionContext): HookLspApi {
  server = new Server(context);
  const prompts = new Prompts();
  const status = new Status(server, prompts);
  const api = createApi(server);
  context.subscriptions.push(
    status,
    showMessages(server),
    answerQuestions(server, prompts),
    showViews(server),
    showTests(server),
    registerCommands(server, prompts, status),
    equipTerminals(context.environmentVariableCollection, server),
    wakeWhenNeeded(server),
  );
  return api;
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
