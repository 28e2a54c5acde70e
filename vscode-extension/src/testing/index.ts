/** The hook tests in the Testing view, and when they are out of date. */
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type TestController, TestRunProfileKind, tests, type Uri, workspace } from "vscode";
import { HOOK_FILES } from "../patterns";
import { log } from "../log";
import type { Server } from "../server/server";
import { listTests } from "../server/tests";
import { messageOf } from "../text";
import { fileItem } from "./items";
import { run } from "./run";

const FILE_NAME = "hook-tests.toml";
const GATHER_MS = 200;
const SAVING_MS = 10_000;

/**
 * What runs is what is on disk, and VS Code starts a run without waiting for its own save.
 * While a formatter works on that one, a second save returns at once.
 */
async function saveAll(): Promise<void> {
  const deadline = Date.now() + SAVING_MS;
  await workspace.saveAll();
  while (workspace.textDocuments.some((each) => each.isDirty && !each.isUntitled) && Date.now() < deadline) {
    await sleep(50);
  }
}

export function showTests(server: Server): Disposable {
  /** Made for the first test file, as it brings up the Testing view. */
  let controller: TestController | undefined;
  let timer: NodeJS.Timeout | undefined;
  let loading = Promise.resolve();
  /** The files to list again. Undefined stands for all. */
  const stale = new Set<string | undefined>();

  function create(): TestController {
    const made = tests.createTestController("hookLsp", "Hook Tests");
    const profile = (label: string, vary: boolean) =>
      made.createRunProfile(
        label,
        TestRunProfileKind.Run,
        async (request, token) => {
          if (workspace.getConfiguration("testing").get("saveBeforeTest")) await saveAll();
          await flush();
          await run(server, made, request, token, vary);
        },
        !vary,
      );
    profile("Run", false);
    profile("Run with Variations", true);
    made.refreshHandler = () => {
      stale.add(undefined);
      return flush();
    };
    return made;
  }

  async function load(uri: string | undefined): Promise<void> {
    if (server.state !== "running") return;
    const { files } = await (await server.client()).sendRequest(listTests, uri ? { uri } : {});
    const owner = (controller ??= files.length ? create() : undefined);
    if (!owner) return;
    const items = files.map((file) => fileItem(owner, file));
    if (!uri) owner.items.replace(items);
    else if (items[0]) owner.items.add(items[0]);
    else owner.items.delete(uri);
  }

  /** One after another, so that an older answer cannot replace a newer one. */
  function flush(): Promise<void> {
    for (const uri of stale.has(undefined) ? [undefined] : stale) {
      loading = loading.then(() => load(uri)).catch((error: unknown) => log.warn(messageOf(error)));
    }
    stale.clear();
    return loading;
  }

  function refresh(uri?: Uri): void {
    stale.add(uri?.toString());
    clearTimeout(timer);
    timer = setTimeout(() => void flush(), GATHER_MS);
  }

  function refreshFile(uri: Uri): void {
    if (uri.scheme === "file" && path.basename(uri.fsPath) === FILE_NAME) refresh(uri);
  }

  /** A file that is made together with its folder may go unreported, as nothing watched there yet. */
  function discover(made: Uri): void {
    const mayBeFolder = !path.extname(made.path);
    if (controller && mayBeFolder && !made.path.includes("/.git/")) refresh();
  }

  /** A deleted folder is reported without the files in it. */
  function forget(gone: Uri): void {
    controller?.items.forEach(({ uri }) => {
      if (uri && `${uri.path}/`.startsWith(`${gone.path}/`)) refresh(uri);
    });
  }

  const files = workspace.createFileSystemWatcher(`**/${FILE_NAME}`, false, false, true);
  const anything = workspace.createFileSystemWatcher("**", false, true, false);
  // A test runs on the hosts that the project has files for.
  const settings = workspace.createFileSystemWatcher(HOOK_FILES, false, true);
  return Disposable.from(
    files,
    anything,
    settings,
    files.onDidCreate(() => refresh()),
    files.onDidChange((uri) => controller?.items.get(uri.toString()) && refresh(uri)),
    anything.onDidCreate(discover),
    anything.onDidDelete(forget),
    ...[settings.onDidCreate, settings.onDidDelete].map((event) => event(() => controller && refresh())),
    workspace.onDidOpenTextDocument(({ uri }) => refreshFile(uri)),
    workspace.onDidChangeTextDocument(({ document }) => refreshFile(document.uri)),
    workspace.onDidCloseTextDocument(({ uri }) => refreshFile(uri)),
    workspace.onDidRenameFiles(() => controller && refresh()),
    workspace.onDidChangeWorkspaceFolders(() => refresh()),
    server.onDidChangeState(() => refresh()),
    new Disposable(() => {
      clearTimeout(timer);
      controller?.dispose();
    }),
  );
}
