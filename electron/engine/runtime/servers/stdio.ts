import type { ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import { quoteName } from "../../base/config/problem.ts";
import { type Command, type Started, startProcess } from "../../base/process/tree.ts";
import { confine } from "../confinement/confine.ts";
import type { Framing, Link } from "./handshake.ts";
import type { Launch } from "./launch.ts";
import { FLOOD_SIZE, LOG_LINE_LENGTH, MESSAGE_SIZE, sizeInWords } from "./limits.ts";
import { type LineSplitter, splitLines } from "./lines.ts";
import type { Supervisor } from "./supervisor.ts";

type Check = () => Promise<void>;

/** How long its last words may take, when something that it started still holds its pipes. */
const DRAIN_MS = 250;

function parseMessage(line: string, framing: Framing | undefined): JSONRPCMessage | undefined {
  try {
    return line.trimStart().startsWith("{") ? framing?.read(line.trimStart()) : undefined;
  } catch {
    return undefined;
  }
}

function readInto(splitter: LineSplitter, stream: Readable, supervisor: Supervisor): void {
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    splitter.write(chunk);
    supervisor.admit(chunk.length, 0);
  });
}

/** Gives only the code of the error, whose message could quote the environment. */
function reportNoStart(command: string, error: unknown, supervisor: Supervisor): void {
  const { code } = error as NodeJS.ErrnoException;
  const why = code === "ENOENT" ? "was not found" : `could not be run (${code})`;
  supervisor.fail(
    `did not start: its program ${quoteName(command)} ${why}.`,
    "Check that the program is installed, can be run, and is on the PATH that Plugseal has.",
  );
}

/** Confining is worked out while the files are being hashed. Damage explains any other failure. */
async function readied(launch: Launch, assertIntact: Check): Promise<Command> {
  try {
    return launch.scope === undefined ? launch : confine(launch, launch.scope);
  } finally {
    await assertIntact();
  }
}

async function start(
  launch: Launch,
  supervisor: Supervisor,
  assertIntact: Check,
): Promise<Started> {
  const { command } = launch;
  try {
    const ready = await readied(launch, assertIntact);
    const started = startProcess(ready.command, ready.args, ready);
    started.child.on("error", (error) => reportNoStart(command, error, supervisor));
    return started;
  } catch (error) {
    if (error instanceof Refusal && error.code === "tampered") {
      supervisor.refuse(error);
    } else if (error instanceof Refusal) {
      supervisor.fail(`did not start. ${error.message}`, error.hint);
    } else {
      reportNoStart(command, error, supervisor);
    }
    throw supervisor.reason();
  }
}

function reportExit(child: ChildProcess, supervisor: Supervisor): void {
  child.once("exit", (code, signal) => {
    const cause = signal === null ? `exited with code ${code}.` : `was ended by ${signal}.`;
    const report = (): void => supervisor.exited(cause);
    child.once("close", report);
    setTimeout(report, DRAIN_MS).unref();
  });
}

/** Unlike the official transport it bounds both streams, and ends the server's whole tree. */
export async function startStdio(
  launch: Launch,
  supervisor: Supervisor,
  assertIntact: Check,
): Promise<Link> {
  const { child, stop } = await start(launch, supervisor, assertIntact);
  let current: { transport: Transport; framing: Framing } | undefined;

  const output = splitLines(MESSAGE_SIZE, (line, isWhole) => {
    if (!isWhole) {
      supervisor.fail(`sent a message of more than ${sizeInWords(MESSAGE_SIZE)}.`);
    } else if (supervisor.admit(0, 1)) {
      receive(line);
    }
  });
  const errors = splitLines(LOG_LINE_LENGTH, (line, isWhole) => {
    // A last line is flushed after the end, and belongs in the log all the same.
    if (supervisor.admit(0, 1) || !isWhole) {
      supervisor.log.add(line, isWhole);
    }
  });

  function receive(line: string): void {
    const message = parseMessage(line, current?.framing);
    if (message === undefined) {
      // Many servers print a banner here.
      supervisor.log.add(line);
    } else {
      current?.transport.onmessage?.(message);
    }
  }

  function send(text: string): void {
    if (child.stdin.writableLength > FLOOD_SIZE) {
      supervisor.fail("has stopped reading its input.");
    } else if (!supervisor.ended.aborted) {
      child.stdin.write(text);
    }
  }

  function transport(framing: Framing): Transport {
    const fresh: Transport = {
      start: async () => {},
      send: async (message) => send(framing.write(message)),
      close: async () => fresh.onclose?.(),
    };
    current = { transport: fresh, framing };
    return fresh;
  }

  function close(): Promise<void> {
    errors.flush();
    // Paused, so that a flood costs nothing and a server can still write as it shuts down.
    const streams = [child.stdout, child.stderr].map((stream) => stream.pause());
    return stop().then(() => {
      for (const stream of [child.stdin, ...streams]) {
        stream.destroy();
      }
    });
  }

  readInto(output, child.stdout, supervisor);
  readInto(errors, child.stderr, supervisor);
  reportExit(child, supervisor);
  return { transport, close };
}
