/** The server's messages: all go to the log, and the setting says which pop up. */
import { commands, type Disposable, window, workspace } from "vscode";
import { MessageType, ShowMessageNotification } from "vscode-languageclient/node";
import { log } from "../log";
import type { Server } from "../server/server";
import { printable, withoutLinks } from "../text";
import { withShortPaths } from "./places";

/** VS Code cuts a message to about this much, unless it has a button. */
const ONE_LINE = 50;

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
      log.info(printable(message));
      if (type === MessageType.Error) void popUp(window.showErrorMessage, message);
      else if (type === MessageType.Warning && wanted !== "errors")
        void popUp(window.showWarningMessage, message);
      else if (wanted === "all") void popUp(window.showInformationMessage, message);
    });
  });
}

async function popUp(show: (text: string, ...buttons: string[]) => Thenable<unknown>, message: string) {
  const text = withoutLinks(withShortPaths(message));
  const buttons = text.length > ONE_LINE ? ["Show Hooks and Runs"] : [];
  if (await show(text, ...buttons)) await commands.executeCommand("hookLsp.showHooks");
}
