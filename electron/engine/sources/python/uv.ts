import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { removeTree } from "../../base/files/staging.ts";
import { minimalEnvironment } from "../../base/process/environment.ts";
import { findProgram } from "../../base/process/find-program.ts";
import { startProcess } from "../../base/process/tree.ts";
import { assertNotCancelled } from "../cancel.ts";
import type { Access } from "../source.ts";

const TOTAL_MS = 600_000;
const OUTPUT_CHARACTERS = 16_384;
const SHOWN_CHARACTERS = 600;

/** How the user reaches their indexes and Pythons. uv's other variables could name a project. */
const KEPT =
  /^(?:UV_(?:INDEX|DEFAULT_INDEX|EXTRA_INDEX_URL|KEYRING|CREDENTIALS|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|HTTP_|OFFLINE|CONFIG_FILE|NO_CONFIG|EXCLUDE_NEWER|PYTHON|(?:NO_)?MANAGED_PYTHON)|XDG_|SSL_|NETRC$|PYENV_ROOT$|(?:https?|all|no)_proxy$)/i;
const VARIABLES = {
  NO_COLOR: "1",
  UV_NO_PROGRESS: "1",
  UV_NO_WRAP: "1",
  UV_PYTHON_DOWNLOADS: "never",
  // Sealing changes the times of the files, by which Python would take bytecode for stale.
  PYC_INVALIDATION_MODE: "UNCHECKED_HASH",
};
/** uv looks for these in every folder above its own, until it finds them. */
const NO_PROJECT = { "uv.toml": "", "pyproject.toml": "[tool.uv.workspace]\n" };

/** The user's own uv, in a scratch folder that is also its cache. */
export interface Uv {
  program: string;
  folder: string;
  access: Access;
}

export function openUv(access: Access): Uv {
  const program = findProgram("uv");
  if (program === undefined) {
    const hint = "Install uv, and review the server again.";
    throw new Refusal("requirement-unmet", "It needs uv, which is not on PATH.", hint);
  }
  const folder = mkdtempSync(join(tmpdir(), "plugseal-uv-"));
  const uv = { program, folder, access };
  for (const [name, text] of Object.entries(NO_PROJECT)) {
    writeFor(uv, name, text);
  }
  return uv;
}

export function closeUv({ folder }: Uv): void {
  removeTree(folder);
}

export function writeFor({ folder }: Uv, name: string, text: string): void {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text);
}

function failure(errors: string): Refusal {
  const text = errors.replace(/\/\/[^/\s]*@/g, "//").replace(/[\s×╰─▶├│]+/g, " ");
  const said = text.slice(Math.max(0, text.search(/error:|No solution/))).trim();
  const message = `uv says: ${said.slice(0, SHOWN_CHARACTERS)}`;
  const needsBuild =
    /no usable wheels|building from source is disabled|no-build|no binary distribution/i;
  if (needsBuild.test(said) && !/publish time|exclude.newer/i.test(said)) {
    const reason = `A package has to be built from source, which would run its code. ${message}`;
    return new Refusal("invalid-source", reason, "Ask its author to publish a wheel.");
  }
  const hint = "Check your connection, uv's settings, and the Pythons that `uv python list` shows.";
  return new Refusal("remote-fault", message, hint);
}

/** Returns what it printed. */
export async function runUv({ program, folder, access }: Uv, args: string[]): Promise<string> {
  const { signal } = access;
  assertNotCancelled(signal);
  const kept = Object.entries(process.env).filter(([name]) => KEPT.test(name));
  const own = { ...VARIABLES, UV_CACHE_DIR: join(folder, "cache") };
  const env = { ...minimalEnvironment(), ...Object.fromEntries(kept), ...own };
  const { child, stop } = startProcess(program, args, { cwd: folder, env });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      printed[stream] = (printed[stream] + chunk).slice(-OUTPUT_CHARACTERS);
    });
  }
  child.stdin.end();
  const total = setTimeout(stop, TOTAL_MS);
  signal?.addEventListener("abort", stop);
  try {
    const [status] = await once(child, "close");
    assertNotCancelled(signal);
    if (status === null) {
      throw new Refusal("timeout", "uv did not finish in time.", "Check your connection.");
    }
    if (status !== 0) {
      throw failure(printed.stderr);
    }
    return printed.stdout.trim();
  } finally {
    clearTimeout(total);
    signal?.removeEventListener("abort", stop);
    await stop();
  }
}

/** By a name with its minor version where it has one, since wheels are built for that version. */
export async function findPython(uv: Uv, request: string | undefined): Promise<string> {
  const find = ["python", "find", "--system", "--no-project", "--no-config"];
  const wanted = request === undefined ? [] : [request];
  const path = await runUv(uv, [...find, ...wanted]).catch((error: unknown) => {
    assertNotCancelled(uv.access.signal);
    const message = `It needs ${["Python", ...wanted].join(" ")}, which uv does not find.`;
    const hint = "Install it, for one with `uv python install`, and review the server again.";
    throw error instanceof Refusal ? new Refusal("requirement-unmet", message, hint) : error;
  });
  const [major, minor] = (await runUv(uv, [...find, "--show-version", path])).split(".");
  return findProgram(join(dirname(path), `python${major}.${minor}`)) ?? path;
}
