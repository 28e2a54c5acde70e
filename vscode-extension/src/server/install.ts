/** The private copy of the server: the wheel in this extension, installed in the extension's storage. */
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { ProgressLocation, window } from "vscode";
import { log } from "../log";
import { messageOf } from "../text";
import { findOnPath, isProgram, programName, run, WINDOWS } from "./programs";

const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const PREFIX = "server-";
const UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

const script = (venv: string, name: string) =>
  path.join(venv, WINDOWS ? "Scripts" : "bin", programName(name));
/** It is made last, and so marks a whole copy. */
const receipt = (venv: string) => path.join(venv, "installed");

export async function privateCopy(wheels: string, storage: string): Promise<string> {
  const [name = ""] = await fs.readdir(wheels);
  const wheel = path.join(wheels, name);
  const digest = createHash("sha256").update(await fs.readFile(wheel));
  const stem = path.join(storage, `${PREFIX}${digest.digest("hex").slice(0, 12)}-`);
  const copies = (await fs.readdir(storage)).filter((each) => each.startsWith(PREFIX));

  let found: string | undefined;
  for (const venv of copies.map((each) => path.join(storage, each))) {
    const works = existsSync(receipt(venv)) && (await isProgram(script(venv, "python")));
    if (works && venv.startsWith(stem)) {
      found = venv;
      await fs.utimes(venv, new Date(), new Date());
    } else if (Date.now() - (await fs.stat(venv)).mtimeMs > UNUSED_MS) {
      // Not at once: another window may still be installing it, or running it.
      await fs.rm(venv, { recursive: true, force: true });
    }
  }
  found ??= await install(await findPython(storage), wheel, stem);
  return publish(script(found, "hook-lsp"), path.join(storage, "bin", programName("hook-lsp")));
}

/**
 * The launcher keeps its path across upgrades, as `hook-lsp connect` writes that into agents' settings.
 * It is alone in its folder, which can therefore join a terminal's PATH.
 */
async function publish(program: string, launcher: string): Promise<string> {
  if (existsSync(launcher) && (await fs.readFile(launcher)).equals(await fs.readFile(program)))
    return launcher;
  const draft = `${program}.${randomUUID()}`;
  await fs.copyFile(program, draft);
  await fs.mkdir(path.dirname(launcher), { recursive: true });
  await fs.rename(draft, launcher);
  return launcher;
}

async function findPython(cwd: string): Promise<string> {
  const check = ["-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  for (const name of PYTHONS) {
    const python = await findOnPath(name, check, cwd);
    if (python) return python;
  }
  throw new Error("It needs Python 3.11 or newer, and there is none on PATH. Install Python and try again.");
}

async function install(python: string, wheel: string, stem: string): Promise<string> {
  const options = {
    location: ProgressLocation.Notification,
    title: "Installing hook-lsp",
    cancellable: true,
  };
  return window.withProgress(options, async (progress, token) => {
    const venv = await fs.mkdtemp(stem);
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());

    async function step(message: string, advice: string, program: string, args: string[]) {
      progress.report({ message });
      try {
        log.info(
          `${program} ${args.join(" ")}\n${await run(program, args, path.dirname(venv), abort.signal)}`,
        );
      } catch (error) {
        log.error(messageOf(error));
        await fs.rm(venv, { recursive: true, force: true, maxRetries: 3 });
        throw new Error(abort.signal.aborted ? "The installation was cancelled." : advice, { cause: error });
      }
    }

    await step(
      "making a Python environment…",
      `${python} could not make a virtual environment. On Debian or Ubuntu, install python3-venv.`,
      python,
      ["-I", "-m", "venv", venv],
    );
    await step(
      "fetching its libraries…",
      "pip could not fetch its libraries. Check your network and pip's settings; the log has pip's output.",
      script(venv, "python"),
      ["-I", "-m", "pip", "install", "--no-input", "--disable-pip-version-check", wheel],
    );
    await fs.writeFile(receipt(venv), "");
    return venv;
  });
}
