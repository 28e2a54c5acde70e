/** The server's life: it starts when first needed, and says what to do when it cannot run. */
import { commands, EventEmitter, type ExtensionContext, window } from "vscode";
import { log } from "../log";
import { messageOf, withoutLinks } from "../text";
import { Client } from "./client";
import { locate } from "./locate";

export type State = "asleep" | "starting" | "running" | "stopped";

/** How long SessionEnd hooks may hold up a restart. */
const FAREWELL_MS = 5000;

/** The user has already been told why. */
export class NotRunning extends Error {}

export class Server {
  state: State = "asleep";
  #client: Promise<Client> | undefined;
  #stopping: Promise<void> = Promise.resolve();
  readonly #created = new EventEmitter<Client>();
  readonly #changed = new EventEmitter<State>();
  /** The moment to add handlers to a client: each process has a new one. */
  readonly onWillStart = this.#created.event;
  readonly onDidChangeState = this.#changed.event;

  constructor(private readonly context: ExtensionContext) {}

  /** Starts the server unless it runs. */
  client(): Promise<Client> {
    return (this.#client ??= this.#start());
  }

  /** Only the first time, so that a failure is not reported again for each file. */
  wake(): void {
    if (this.state === "asleep") this.client().catch(() => undefined);
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.client().catch(() => undefined);
  }

  async stop(): Promise<void> {
    const client = await this.#client?.catch(() => undefined);
    if (client && this.state === "running") {
      this.#client = undefined;
      this.#stopping = client.dispose(FAREWELL_MS).catch((error: unknown) => log.warn(messageOf(error)));
      this.#enter("starting");
    }
    await this.#stopping;
  }

  async #start(): Promise<Client> {
    this.#enter("starting");
    try {
      await this.#stopping;
      const client = new Client(await locate(this.context), () => {
        if (this.state === "running")
          this.#fail("hook-lsp has crashed: no hooks are checked or run.", "Restart");
      });
      this.#created.fire(client);
      await client.start().catch((cause: unknown) => {
        const advice = "The log has its output. Reinstall it, or name another in the setting hookLsp.path.";
        throw new Error(`${client.executable.path} did not answer. ${advice}`, { cause });
      });
      this.#enter("running");
      return client;
    } catch (error) {
      const message = `hook-lsp could not start. ${messageOf(error)}`;
      this.#fail(message, "Try Again", "Open Settings");
      throw new NotRunning(message, { cause: error });
    }
  }

  #fail(message: string, ...actions: string[]): void {
    this.#client = undefined;
    this.#enter("stopped");
    log.error(message);
    void window.showErrorMessage(withoutLinks(message), ...actions, "Show Log").then(async (choice) => {
      if (choice === "Show Log") log.show();
      else if (choice === "Open Settings")
        await commands.executeCommand("workbench.action.openSettings", "hookLsp.path");
      else if (choice) await this.client().catch(() => undefined);
    });
  }

  #enter(state: State): void {
    if (state === this.state) return;
    this.state = state;
    void commands.executeCommand("setContext", "hookLsp.state", state);
    this.#changed.fire(state);
  }
}
