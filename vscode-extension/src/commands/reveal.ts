/** A file that is in view is revealed where it is. VS Code would open it again, over the page that was clicked. */
import { type Disposable, window } from "vscode";
import type { Server } from "../server/server";

export const revealInPlace = (server: Server): Disposable =>
  server.onWillStart((client) => {
    client.middleware.window = {
      showDocument: async (params, token, next) => {
        const visible = window.visibleTextEditors.find((each) => each.document.uri.toString() === params.uri);
        if (!visible) return next(params, token);
        await window.showTextDocument(visible.document, {
          viewColumn: visible.viewColumn,
          selection: client.protocol2CodeConverter.asRange(params.selection),
        });
        return { success: true };
      },
    };
  });
