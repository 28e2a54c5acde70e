/** One run of the Testing view. The server runs a file at a time. */
import {
  type CancellationToken,
  Location,
  type TestController,
  type TestItem,
  TestMessage,
  type TestRun,
  type TestRunRequest,
  window,
} from "vscode";
import type { Server } from "../server/server";
import { type Report, runTests } from "../server/tests";
import { messageOf, printable, withoutLinks } from "../text";
import { withShortPaths } from "../ui/places";
import { itemsOf } from "./items";

const fileOf = (item: TestItem): TestItem => (item.parent ? fileOf(item.parent) : item);

export async function run(
  server: Server,
  controller: TestController,
  request: TestRunRequest,
  token: CancellationToken,
  vary: boolean,
): Promise<void> {
  const leaves = (item: TestItem): TestItem[] =>
    request.exclude?.includes(item)
      ? []
      : item.children.size
        ? itemsOf(item.children).flatMap(leaves)
        : [item];
  const chosen = (request.include ?? itemsOf(controller.items)).flatMap(leaves);
  const testRun = controller.createTestRun(request);
  chosen.forEach((item) => testRun.enqueued(item));
  for (const file of new Set(chosen.map(fileOf))) {
    if (token.isCancellationRequested) break;
    const items = chosen.filter((item) => fileOf(item) === file);
    const isWhole = !request.exclude?.length && (request.include?.includes(file) ?? true);
    const params = { uri: file.id, vary, ...(isWhole ? {} : { only: items.map((item) => item.id) }) };
    items.forEach((item) => testRun.started(item));
    await server
      .client()
      .then((client) => client.sendRequest(runTests, params, token))
      .then((report) => show(testRun, items, report))
      .catch((error: unknown) => {
        if (!token.isCancellationRequested) refuse(testRun, items, messageOf(error));
      });
  }
  testRun.end();
}

function show(testRun: TestRun, items: TestItem[], { results, notes, summary }: Report): void {
  for (const item of items) {
    const own = results.filter((result) => result.case === item.id);
    const failures = own.filter((result) => !result.passed);
    const messages = failures.map((each) => messageAt(item, [each.summary, ...each.details].join("\n")));
    if (messages.length) testRun.failed(item, messages);
    else if (own.length) testRun.passed(item);
    else testRun.skipped(item);
  }
  const lines = results.flatMap(({ passed, summary, details }) => [
    `${passed ? "✓" : "✗"} ${summary}`,
    ...details.map((line) => `    ${line}`),
  ]);
  write(testRun, [...lines, "", ...notes, summary]);
  for (const note of notes) void window.showWarningMessage(withoutLinks(withShortPaths(note)));
}

/** One cause gives one message, however many tests it keeps from running. */
function refuse(testRun: TestRun, items: TestItem[], cause: string): void {
  items.forEach((item, index) =>
    index ? testRun.skipped(item) : testRun.errored(item, messageAt(item, cause)),
  );
  write(testRun, [cause]);
}

/** A string is shown as plain text. */
function messageAt(item: TestItem, text: string): TestMessage {
  const message = new TestMessage(printable(withShortPaths(text)));
  const range = item.range ?? item.parent?.range;
  if (item.uri && range) message.location = new Location(item.uri, range.start);
  return message;
}

/** The output is a terminal. */
function write(testRun: TestRun, lines: string[]): void {
  testRun.appendOutput(printable(`${lines.join("\n")}\n`).replaceAll("\n", "\r\n"));
}
