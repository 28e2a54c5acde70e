/** Which `hook-lsp` to run: the setting's, then the one on PATH, then the private copy. */
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";
import { type ExtensionContext, workspace } from "vscode";
import { privateCopy } from "./install";
import { findOnPath, isProgram } from "./programs";

export interface Executable {
  path: string;
  origin: "setting" | "PATH" | "extension";
  /** Never the workspace, where a file such as `.python-version` would choose what a shim runs. */
  cwd: string;
}

export async function locate(context: ExtensionContext): Promise<Executable> {
  const cwd = context.globalStorageUri.fsPath;
  await mkdir(cwd, { recursive: true });

  const setting = workspace.getConfiguration("hookLsp").get("path", "").trim();
  if (setting) {
    const file = setting.replace(/^~(?=[/\\])/, homedir);
    if (!path.isAbsolute(file) || !(await isProgram(file))) {
      throw new Error(
        `The setting hookLsp.path must be the absolute path of a program, and ${setting} is not.`,
      );
    }
    return { path: file, origin: "setting", cwd };
  }
  const found = await findOnPath("hook-lsp", ["--version"], cwd);
  if (found) return { path: found, origin: "PATH", cwd };
  return { path: await privateCopy(context.asAbsolutePath("wheel"), cwd), origin: "extension", cwd };
}
