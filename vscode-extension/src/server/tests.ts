/** The server's messages about hook tests. */
import type { Range } from "vscode-languageclient/node";
import { request } from "./protocol";

/** One subject of a test, on one host. */
export interface Case {
  id: string;
  host: string;
  subject: string;
}

export interface Test {
  id: string;
  name: string;
  range: Range;
  cases: Case[];
}

export interface TestFile {
  uri: string;
  /** Why its tests cannot run. */
  error: string | null;
  tests: Test[];
}

export interface Result {
  test: string;
  case: string;
  passed: boolean;
  /** One line. */
  summary: string;
  details: string[];
}

export interface Report {
  results: Result[];
  notes: string[];
  summary: string;
}

export const listTests = request<{ uri?: string }, { files: TestFile[] }>("hookLsp/tests");
export const runTests = request<{ uri: string; only?: string[]; vary: boolean }, Report>("hookLsp/runTests");
