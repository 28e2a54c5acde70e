/** What the window's terminals get in their environment. */
import * as path from "node:path";
import type { Disposable, EnvironmentVariableCollection } from "vscode";
import type { Server } from "./server/server";

export function equipTerminals(variables: EnvironmentVariableCollection, server: Server): Disposable {
  variables.persistent = false;
  return server.onWillStart(({ executable }) => {
    variables.clear();
    // Messages advise commands such as `hook-lsp trust`, which must work with the private copy too.
    if (executable.origin === "extension")
      variables.append("PATH", path.delimiter + path.dirname(executable.path));
  });
}
