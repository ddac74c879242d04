import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";
import { byteSize } from "../../../../shared/wording.ts";
import { namesIn } from "../../base/files/names-in.ts";
import { errnoOf, ifPresent } from "../../base/files/system-error.ts";
import { startProcess } from "../../base/process/tree.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import { assertNotCancelled } from "../cancel.ts";
import type { Access } from "../source.ts";
import type { Environment } from "./environment.ts";

const MAX_BYTES = 256 * MIB;
const SILENCE_MS = 60_000;
const TOTAL_MS = 600_000;
const WATCH_MS = 200;
const ERROR_CHARACTERS = 4096;

/** A scratch repository with no work tree, in which nothing is ever checked out. */
export interface Scratch {
  folder: string;
  environment: Environment;
  url: string;
  access: Access;
}

interface Outcome {
  succeeded: boolean;
  output: Buffer;
  errors: string;
}

export function tooLarge(url: string, limit: number): Refusal {
  return new Refusal(
    "limit-exceeded",
    `${url} holds more than ${byteSize(limit)}, the limit of a git source.`,
    "Name a branch or a tag and a ::path:, or clone it and import the folder.",
  );
}

function packedBytes(folder: string): number {
  const packs = join(folder, "objects", "pack");
  const names = namesIn(packs);
  const sizes = names.map((name) => ifPresent(() => statSync(join(packs, name)).size) ?? 0);
  return sizes.reduce((sum, size) => sum + size, 0);
}

function notStarted(error: unknown): unknown {
  const message = "This source needs git, which is not on PATH.";
  return errnoOf(error) === "ENOENT"
    ? new Refusal("requirement-unmet", message, "Install git 2.31 or later.")
    : error;
}

/** Runs git within bounds of time and size, with no terminal to ask on. */
export async function tryGit(
  { folder, environment, url, access }: Scratch,
  args: string[],
  input?: Uint8Array | string,
): Promise<Outcome> {
  const { signal } = access;
  assertNotCancelled(signal);
  const { child, stop } = startProcess("git", args, { cwd: folder, env: environment });
  const chunks: Buffer[] = [];
  let size = 0;
  let errors = "";
  let refusal: Refusal | undefined;

  function giveUp(reason: Refusal): void {
    refusal ??= reason;
    void stop();
  }

  function timeOut(): void {
    giveUp(new Refusal("timeout", `${url} did not answer in time.`, "Check your connection."));
  }

  function checkSize(): void {
    if (size > MAX_BYTES || packedBytes(folder) > MAX_BYTES) {
      giveUp(tooLarge(url, MAX_BYTES));
    }
  }

  const silence = setTimeout(timeOut, SILENCE_MS);
  const total = setTimeout(timeOut, TOTAL_MS);
  const watch = setInterval(checkSize, WATCH_MS);
  signal?.addEventListener("abort", stop);
  child.stdout.on("data", (chunk: Buffer) => {
    silence.refresh();
    size += chunk.length;
    if (size <= MAX_BYTES) {
      chunks.push(chunk);
    }
  });
  child.stderr.on("data", (chunk: Buffer) => {
    silence.refresh();
    errors = (errors + chunk.toString()).slice(-ERROR_CHARACTERS);
  });
  child.stdin.end(input);
  try {
    const [status] = await once(child, "close");
    assertNotCancelled(signal);
    checkSize();
    if (refusal !== undefined) {
      throw refusal;
    }
    return { succeeded: status === 0, output: Buffer.concat(chunks), errors };
  } catch (error) {
    throw notStarted(error);
  } finally {
    clearTimeout(silence);
    clearTimeout(total);
    clearInterval(watch);
    signal?.removeEventListener("abort", stop);
    await stop();
  }
}

function failure(url: string, errors: string): Refusal {
  const lines = errors.split(/[\r\n]+/);
  const cause = lines.find((line) => /^(?:fatal|error|ssh):|denied|verification/.test(line)) ?? "";
  // The user's own settings may have put a password into the address that git repeats.
  const message = `git could not read ${url}. ${cause.replace(/\/\/[^/\s]*@/g, "//")}`.trim();
  if (
    /Authentication failed|could not read (?:User|Pass)|denied|Host key|error: 40[13]/.test(errors)
  ) {
    const hint =
      "Plugseal never prompts. Load your ssh key and accept the host's, or set a git credential helper for that URL.";
    return new Refusal("remote-refused", message, hint);
  }
  if (/not found|not appear to be a git repo|not exported/i.test(errors)) {
    return new Refusal("not-found", message, "Check the address, and that you may read it.");
  }
  const code = /resolve|connect|unable to access/i.test(errors) ? "offline" : "remote-fault";
  return new Refusal(code, message, "Check your connection, and that `git ls-remote` can read it.");
}

export async function git(
  scratch: Scratch,
  args: string[],
  input?: Uint8Array | string,
): Promise<Buffer> {
  const { succeeded, output, errors } = await tryGit(scratch, args, input);
  if (!succeeded) {
    throw failure(scratch.url, errors);
  }
  return output;
}
