import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { CallAnswer, CallQuestion } from "../../../../shared/runtime.ts";
import { removeFile } from "../../base/files/retry.ts";
import { MIB } from "../../base/snapshot/profile.ts";
import isQuestion from "./question-schema.ts?guard";

const MAX_LINE_LENGTH = 4 * MIB;
const ANSWER_WITHIN_MS = 10 * 60 * 1000;
const IS_WINDOWS = process.platform === "win32";

type Answerer = (question: CallQuestion, signal: AbortSignal) => Promise<CallAnswer>;

/** Holds the running app's address, which is random so that nobody can take it first. */
function addressFile(home: string): string {
  return join(home, "app-address");
}

/** Undefined when the other end closes, or sends too much, before a whole line. */
function readLine(socket: Socket): Promise<string | undefined> {
  return new Promise((resolve) => {
    let received = "";
    socket.setEncoding("utf8");
    socket.on("data", (chunk: string) => {
      received += chunk;
      if (received.length > MAX_LINE_LENGTH) {
        socket.destroy();
      } else if (chunk.includes("\n")) {
        resolve(received.slice(0, received.indexOf("\n")));
      }
    });
    socket.on("error", () => undefined).on("close", () => resolve(undefined));
  });
}

async function serveQuestion(socket: Socket, answer: Answerer): Promise<void> {
  const withdrawn = new AbortController();
  socket.on("close", () => withdrawn.abort());
  const question: unknown = JSON.parse((await readLine(socket)) ?? "");
  if (!isQuestion(question)) {
    throw new Error("That is not a question.");
  }
  const given = await answer(question as CallQuestion, withdrawn.signal);
  socket.end(`${given === true ? "yes" : given || "no"}\n`);
}

/**
 * Lets this user's gateways raise a dialog in the app, and nothing else: the answer goes back to
 * the asker and changes no state. Returns the function that stops it.
 */
export async function listenForQuestions(home: string, answer: Answerer): Promise<() => void> {
  // Only its owner can enter such a folder. The home's own path may be too long for a socket.
  const folder = IS_WINDOWS ? undefined : mkdtempSync(join(tmpdir(), "plugseal-"));
  const address = folder ? join(folder, "ask") : `\\\\.\\pipe\\plugseal-${randomUUID()}`;
  const server = createServer((socket) => {
    serveQuestion(socket, answer).catch(() => socket.destroy());
  });
  const stop = (): void => {
    server.close();
    if (folder !== undefined) {
      rmSync(folder, { recursive: true, force: true });
    }
  };
  try {
    await once(server.listen(address), "listening");
    writeFileSync(addressFile(home), address, { mode: 0o600 });
  } catch (error) {
    stop();
    throw error;
  }
  return () => {
    stop();
    removeFile(addressFile(home));
  };
}

/** After a crash the address is stale, and another user could have made a folder of that name. */
function addressOfApp(home: string): string | undefined {
  try {
    const address = readFileSync(addressFile(home), "utf8");
    return IS_WINDOWS || statSync(dirname(address)).uid === process.getuid?.()
      ? address
      : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined when the app is not running, or goes away without an answer. */
export async function askApp(
  home: string,
  question: CallQuestion,
  signal?: AbortSignal,
): Promise<CallAnswer | undefined> {
  const path = addressOfApp(home);
  if (path === undefined) {
    return undefined;
  }
  const socket = connect({ path, signal });
  socket.setTimeout(ANSWER_WITHIN_MS, () => socket.destroy());
  socket.write(`${JSON.stringify(question)}\n`);
  const line = await readLine(socket);
  socket.destroy();
  return line === undefined || line === "always" ? line : line === "yes";
}
