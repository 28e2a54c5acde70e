/** The server's messages: all go to the log, and the setting says which pop up. */
import { type Disposable, window, workspace } from "vscode";
import { MessageType, ShowMessageNotification } from "vscode-languageclient/node";
import { log } from "../log";
import type { Server } from "../server/server";
import { withoutLinks } from "../text";

export function showMessages(server: Server): Disposable {
  return server.onWillStart((client) => {
    let commandsUnderWay = 0;
    client.middleware.executeCommand = async (command, args, next) => {
      commandsUnderWay++;
      try {
        return (await next(command, args)) as unknown;
      } finally {
        commandsUnderWay--;
      }
    };

    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      // A command answers with a message, and a click must not go unanswered.
      const wanted = commandsUnderWay
        ? "all"
        : workspace.getConfiguration("hookLsp").get<string>("show.messages");
      const text = withoutLinks(message);
      log.info(text);
      if (type === MessageType.Error) void window.showErrorMessage(text);
      else if (type === MessageType.Warning && wanted !== "errors") void window.showWarningMessage(text);
      else if (wanted === "all") void window.showInformationMessage(text);
    });
  });
}
