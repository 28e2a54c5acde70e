/** Finding and running programs, in ways that the workspace cannot influence. */
import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import * as path from "node:path";
import { Uri, workspace } from "vscode";
import { log } from "../log";
import { messageOf } from "../text";

export const WINDOWS = process.platform === "win32";
const PROBE_MS = 30_000;

export const programName = (name: string) => (WINDOWS ? `${name}.exe` : name);

export async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

/**
 * The first program of that name that succeeds with `args`: a shim of pyenv or asdf may have nothing behind it.
 * Skips relative folders and, in Restricted Mode, those in the workspace.
 */
export async function findOnPath(name: string, args: string[], cwd: string): Promise<string | undefined> {
  for (const folder of (process.env.PATH ?? "").split(path.delimiter)) {
    const file = path.join(folder, programName(name));
    const barred =
      !path.isAbsolute(file) || (!workspace.isTrusted && workspace.getWorkspaceFolder(Uri.file(file)));
    if (barred || !(await isProgram(file))) continue;
    try {
      await run(file, args, cwd, AbortSignal.timeout(PROBE_MS));
      return file;
    } catch (error) {
      log.info(`Skipped ${file}: ${messageOf(error)}`);
    }
  }
  return undefined;
}

/** Gives the program's stdout, or rejects with its stderr. No shell is involved. */
export function run(program: string, args: string[], cwd: string, signal?: AbortSignal): Promise<string> {
  const env = { ...process.env, NO_COLOR: "1", PYTHONUTF8: "1" };
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env, signal, maxBuffer: 64 << 20 }, (error, stdout, stderr) => {
      if (error) reject(new Error(stderr.trim() || stdout.trim() || error.message));
      else resolve(stdout);
    }).stdin?.end();
  });
}
