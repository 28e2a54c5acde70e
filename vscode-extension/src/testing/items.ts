/** The rows of the Testing view: a file, its tests, and a test's hosts and subjects. */
import { Range, type TestController, type TestItem, type TestItemCollection, Uri } from "vscode";
import type { Test, TestFile } from "../server/tests";
import { oneLine, printable, withoutIcons } from "../text";
import { shortPath } from "../ui/places";

export const itemsOf = (collection: TestItemCollection) => Array.from(collection, ([, item]) => item);

/** Rows are kept where they can be, as a run that is under way reports to them. */
function row(controller: TestController, parent: TestItemCollection, id: string, label: string, uri: Uri) {
  const item = parent.get(id) ?? controller.createTestItem(id, "", uri);
  item.label = withoutIcons(oneLine(label));
  return item;
}

export function fileItem(controller: TestController, file: TestFile): TestItem {
  const uri = Uri.parse(file.uri);
  const item = row(controller, controller.items, uri.toString(), shortPath(file.uri), uri);
  item.error = file.error === null ? undefined : printable(file.error);
  item.children.replace(file.tests.map((test) => testItem(controller, item.children, test, uri)));
  return item;
}

function testItem(controller: TestController, parent: TestItemCollection, test: Test, uri: Uri): TestItem {
  const item = row(controller, parent, test.id, test.name, uri);
  const { start, end } = test.range;
  item.range = new Range(start.line, start.character, end.line, end.character);
  item.children.replace(
    test.cases.map(({ id, host, subject }, index) => {
      const child = row(controller, item.children, id, `${host}: ${subject}`, uri);
      child.sortText = String(index).padStart(6, "0"); // it has no range, so that a test has one gutter icon
      return child;
    }),
  );
  return item;
}
