/** Questions for the user, one at a time and in order. */
import { type CancellationToken, commands, EventEmitter, type WebviewPanel } from "vscode";
import { oneLine } from "../text";
import { type Page, showPage } from "./page";

interface Prompt {
  page: Page;
  resolve: (choice: string | null) => void;
  panel?: WebviewPanel;
}

export class Prompts {
  #queue: Prompt[] = [];
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  get waiting(): number {
    return this.#queue.length;
  }

  /** Gives null if the user closes the page, or the question is withdrawn. */
  ask(page: Page, token?: CancellationToken): Promise<string | null> {
    if (token?.isCancellationRequested) return Promise.resolve(null);
    return new Promise((resolve) => {
      const prompt = { page, resolve };
      this.#queue.push(prompt);
      token?.onCancellationRequested(() => this.#settle(prompt, null));
      this.#showFirst();
    });
  }

  focus(): void {
    this.#queue[0]?.panel?.reveal();
  }

  withdrawAll(): void {
    for (const prompt of this.#queue.toReversed()) this.#settle(prompt, null);
  }

  #settle(prompt: Prompt, choice: string | null): void {
    if (!this.#queue.includes(prompt)) return;
    this.#queue = this.#queue.filter((each) => each !== prompt);
    prompt.panel?.dispose();
    prompt.resolve(choice);
    this.#showFirst();
  }

  #showFirst(): void {
    const [first, ...rest] = this.#queue;
    if (first) {
      if (!first.panel) {
        // A panel of its own, so that a late click on one question cannot answer the next.
        first.panel = showPage(first.page, (choice) => this.#settle(first, choice));
        first.panel.onDidDispose(() => this.#settle(first, null));
      }
      first.panel.title = oneLine(first.page.title) + (rest.length ? ` (${rest.length} more waiting)` : "");
    }
    void commands.executeCommand("setContext", "hookLsp.waiting", first !== undefined);
    this.#changed.fire();
  }
}
