/** Saves a file that had no unsaved changes until the server edited it for a command. */
import { type Disposable, workspace } from "vscode";
import { request } from "../server/protocol";
import type { Server } from "../server/server";

const save = request<{ uri: string }, boolean>("hookLsp/save");

export const saveOnRequest = (server: Server): Disposable =>
  server.onWillStart((client) => {
    client.onRequest(save, async ({ uri }) => {
      const document = workspace.textDocuments.find((each) => each.uri.toString() === uri);
      return (await document?.save()) ?? false;
    });
  });
