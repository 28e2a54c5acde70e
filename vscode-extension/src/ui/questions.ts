/** The server's questions as pages. */
import { structuredPatch } from "diff";
import { Disposable } from "vscode";
import { ShowMessageRequest } from "vscode-languageclient/node";
import { type Permission, permission } from "../server/protocol";
import type { Server } from "../server/server";
import { code, diff, folded, type Html, json, paragraph, section, sourceButton } from "./html";
import type { Page } from "./page";
import { shortPath } from "./places";
import type { Prompts } from "./prompts";

const DIFF_MS = 1000;

export function answerQuestions(server: Server, prompts: Prompts): Disposable {
  return Disposable.from(
    server.onWillStart((client) => {
      client.onRequest(permission, (params, token) => prompts.ask(permissionPage(params), token));
      client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }, token) => {
        const choice = await prompts.ask(
          trustPage(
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

function trustPage(message: string, choices: string[]): Page {
  const [question = "", ...details] = message.split("\n");
  const body = [paragraph(question), ...(details.length ? [diff(details)] : [])];
  return { title: "Trust these hooks?", heading: "Trust these hooks?", body, choices };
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

function whatItDoes({ subject, change, toolInput }: Permission): Html[] {
  const input = json(toolInput);
  if (change)
    return [
      paragraph(shortPath(change.uri)),
      changes(change.before, change.after),
      folded("Whole input", input),
    ];
  if (subject === null) return [input];
  return Object.keys(toolInput).length > 1 ? [code(subject), folded("Whole input", input)] : [code(subject)];
}

function changes(before: string, after: string): Html {
  if (before === after) return paragraph("The text stays as it is.");
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_MS });
  const marked = (mark: string, text: string) => text.split("\n").map((line) => mark + line);
  const lines = patch
    ? patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines])
    : [...marked("-", before), ...marked("+", after)];
  // A carriage return is worth seeing only where the edit brings it in.
  return diff(before.includes("\r\n") ? lines.map((line) => line.replace(/\r$/, "")) : lines);
}
