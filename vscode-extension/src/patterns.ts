import { HOSTS } from "./hosts";

/** For a watcher: a project's hook files, and their folders, which may come and go as a whole. */
export const HOOK_FILES = `**/{${HOSTS.hookFolders.join()}}{,/*.json,/*.toml}`;
