/** The commands. One that is for the palette also has an entry in package.json. */
import { CancellationError, commands, Disposable, window } from "vscode";
import { log } from "../log";
import type { Client } from "../server/client";
import { NotRunning, type Server } from "../server/server";
import { messageOf, withoutLinks } from "../text";
import type { Prompts } from "../ui/prompts";
import type { Status } from "../ui/status";
import { addHook } from "./add";
import { connect, disconnect } from "./connect";
import { fire, fireDraft } from "./fire";
import { importHooks } from "./import";
import { reviewTrust, saveTest } from "./project";
import { revealInPlace } from "./reveal";
import { saveOnRequest } from "./save";

type Command = (...args: never[]) => unknown;

export function registerCommands(server: Server, prompts: Prompts, status: Status): Disposable {
  const withServer = (command: (client: Client) => unknown) => async () => command(await server.client());
  const table: Record<string, Command> = {
    "hookLsp.addHook": withServer(addHook),
    "hookLsp.fire": withServer(fire),
    "hookLsp.fireDraft": (...args: Parameters<typeof fireDraft>) =>
      server.client().then(() => fireDraft(...args)),
    "hookLsp.saveTest": saveTest,
    "hookLsp.trust": withServer(reviewTrust),
    "hookLsp.import": withServer(importHooks),
    "hookLsp.connect": withServer(connect),
    "hookLsp.disconnect": withServer(disconnect),
    "hookLsp.showHooks": withServer(() => commands.executeCommand("hookLsp.hooks.focus")),
    "hookLsp.showPrompt": () => prompts.focus(),
    "hookLsp.stopHooks": () => status.stopHooks(),
    "hookLsp.restart": () => server.restart(),
    "hookLsp.showLog": () => log.show(),
  };
  return Disposable.from(
    revealInPlace(server),
    saveOnRequest(server),
    ...Object.entries(table).map(([name, command]) => commands.registerCommand(name, aloud(command))),
  );
}

/** VS Code's own report of a failed command is a dialog that reads like a crash. */
function aloud(command: Command): Command {
  return async (...args) => {
    try {
      await command(...args);
    } catch (error) {
      if (error instanceof CancellationError || error instanceof NotRunning) return;
      void window.showErrorMessage(withoutLinks(messageOf(error)));
    }
  };
}
