import { window } from "vscode";

export const log = window.createOutputChannel("hook-lsp", { log: true });
