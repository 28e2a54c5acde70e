/** The server's questions as pages. */
import { structuredPatch } from "diff";
import { Disposable } from "vscode";
import { ShowMessageRequest } from "vscode-languageclient/node";
import { type Permission, permission, trust } from "../server/protocol";
import type { Server } from "../server/server";
import { code, diff, folded, type Html, json, paragraph, section, sourceButton } from "./html";
import type { Page } from "./page";
import { shortPath, withShortPaths } from "./places";
import type { Prompts } from "./prompts";
import { plainTrustPage, trustPage } from "./trustPage";

const DIFF_MS = 1000;

export function answerQuestions(server: Server, prompts: Prompts): Disposable {
  return Disposable.from(
    server.onWillStart((client) => {
      client.onRequest(permission, (params, token) => prompts.ask(permissionPage(params), token));
      client.onRequest(trust, (params, token) => prompts.ask(trustPage(params), token));
      client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }, token) => {
        const choice = await prompts.ask(
          plainTrustPage(
            message,
            actions.map((each) => each.title),
          ),
          token,
        );
        return actions.find((each) => each.title === choice) ?? null;
      });
    }),
    server.onDidChangeState((state) => {
      if (state !== "running") prompts.withdrawAll();
    }),
  );
}

function permissionPage(asked: Permission): Page {
  const { toolName, reason, hooks, choices } = asked;
  const askers = hooks.flatMap((hook) => [code(hook.command), sourceButton(hook.source)]);
  return {
    title: `Allow ${toolName}?`,
    heading: `Allow the agent to use ${toolName}?`,
    body: [
      ...whatItDoes(asked),
      ...section("Why you are asked", reason ? [paragraph(reason)] : []),
      ...section(hooks.length > 1 ? "The hooks that asked" : "The hook that asked", askers),
    ],
    choices,
  };
}

function whatItDoes({ subject, change, replacement, toolInput }: Permission): Html[] {
  const input = json(toolInput);
  if (change)
    return [
      paragraph(shortPath(change.uri)),
      changes(change.before, change.after),
      folded("Whole input", input),
    ];
  if (replacement)
    return [
      paragraph(shortPath(replacement.uri)),
      paragraph(`${withShortPaths(replacement.reason)} The edit's old and new text:`),
      diff(replaced(replacement.old, replacement.new)),
      folded("Whole input", input),
    ];
  if (subject === null) return [input];
  const others = Object.entries(toolInput).filter(([, value]) => value !== subject);
  return [
    code(subject),
    ...section("Other arguments", others.length ? [json(Object.fromEntries(others))] : []),
  ];
}

/** A last line break shows as an empty line only where the other text lacks it. */
function replaced(before: string, after: string): string[] {
  const isShared = [before, after].every((text) => !text || text.endsWith("\n"));
  const marked = (mark: string, text: string) =>
    text ? (isShared ? text.slice(0, -1) : text).split("\n").map((line) => mark + line) : [];
  return [...marked("-", before), ...marked("+", after)];
}

function changes(before: string, after: string): Html {
  if (before === after) return paragraph("The text stays as it is.");
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_MS });
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines])
    : replaced(before, after);
  // A carriage return is worth seeing only where the edit brings it in.
  return diff(before.includes("\r\n") ? lines.map((line) => line.replace(/\r$/, "")) : lines);
}
