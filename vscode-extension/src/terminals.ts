/** What the window's terminals get in their environment. */
import * as path from "node:path";
import type { Disposable, EnvironmentVariableCollection } from "vscode";
import { log } from "./log";
import { socket } from "./server/protocol";
import type { Server } from "./server/server";
import { messageOf } from "./text";

export function equipTerminals(variables: EnvironmentVariableCollection, server: Server): Disposable {
  variables.persistent = false; // the socket goes with its server
  variables.description = "Lets an agent in the terminal reach this window";

  async function equip() {
    const client = await server.client();
    const { executable } = client;
    // Messages advise commands such as `hook-lsp trust`, which must work with the private copy too.
    // It goes first, as any other `hook-lsp` on PATH does not run.
    if (executable.origin === "extension")
      variables.prepend("PATH", path.dirname(executable.path) + path.delimiter);
    const address = (await client.sendRequest(socket, {})).path;
    if (address) variables.replace("HOOK_LSP_SOCKET", address);
  }

  return server.onDidChangeState((state) => {
    variables.clear();
    if (state === "running") equip().catch((error: unknown) => log.warn(messageOf(error)));
  });
}
