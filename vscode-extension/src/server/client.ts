/** The language client for one server process. */
import { workspace } from "vscode";
import { CloseAction, ErrorAction, type InitializeParams, LanguageClient } from "vscode-languageclient/node";
import { HOSTS } from "../hosts";
import { log } from "../log";
import { withoutIcons } from "../text";
import type { Executable } from "./locate";

export class Client extends LanguageClient {
  constructor(
    readonly executable: Executable,
    onCrash: () => void,
  ) {
    const args = workspace.isTrusted ? ["serve"] : ["serve", "--restricted"];
    log.info(`Starting ${executable.path} ${args.join(" ")} (from: ${executable.origin})`);
    super(
      "hookLsp",
      "hook-lsp",
      { command: executable.path, args, options: { cwd: executable.cwd } },
      {
        // The server knows the hook files and the scripts that they run, and is silent on all others.
        documentSelector: [
          ...[...HOSTS.languages, ...HOSTS.scriptLanguages].map((language) => ({ scheme: "file", language })),
          // By name, as VS Code has no language for TOML by itself.
          ...[...HOSTS.ownFiles, ...HOSTS.tomlFiles].map((name) => ({
            scheme: "file",
            pattern: `**/${name}`,
          })),
        ],
        outputChannel: log,
        middleware: {
          // A lens quotes a matcher and a file's name.
          provideCodeLenses: async (document, token, next) => {
            const lenses = await next(document, token);
            for (const { command } of lenses ?? []) {
              if (command) command.title = withoutIcons(command.title);
            }
            return lenses;
          },
        },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          // A restart behind the user's back would hide that the agents' conversations are gone.
          closed: () => {
            onCrash();
            return { action: CloseAction.DoNotRestart };
          },
        },
      },
    );
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = {
      hooks: { ui: true, save: true, testView: true, trustPage: true, verdictPage: true },
    };
  }

  /** Only to the log: the library's own pop-ups come in threes, and do not say what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
