import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { CALLER_FOLDER } from "../paths.ts";
import type { Command } from "../programs.ts";

/** Opens the DevTools protocol on descriptors 3 and 4, where no other program can reach it. */
export const DEBUGGING_SWITCH = "--remote-debugging-pipe";

export interface RunningApp {
  reload(): void;
  stop(): Promise<void>;
}

interface Message {
  method?: string;
  params: { sessionId: string };
}

/** `onQuit` is called when the app ends by itself, and not after `stop`. */
export function startApp([program, ...args]: Command, onQuit: (code: number) => void): RunningApp {
  const child = spawn(program, args, {
    cwd: CALLER_FOLDER,
    stdio: ["ignore", "inherit", "inherit", "pipe", "pipe"],
  });
  const exited = once(child, "exit");
  const reportQuit = (code: number | null): void => onQuit(code ?? 1);
  child.once("exit", reportQuit);

  const requests = child.stdio[3] as Writable;
  const events = child.stdio[4] as Readable;
  for (const pipe of [requests, events]) {
    // A broken pipe means that the app has ended, which its exit reports.
    pipe.on("error", () => pipe.destroy());
  }
  const send = (method: string, params: object, sessionId?: string): void => {
    requests.write(`${JSON.stringify({ id: 1, method, params, sessionId })}\0`);
  };

  const pages: string[] = [];
  readMessages(events, ({ method, params }) => {
    if (method === "Target.attachedToTarget") {
      pages.push(params.sessionId);
    }
  });
  send("Target.setAutoAttach", {
    autoAttach: true,
    waitForDebuggerOnStart: false,
    flatten: true,
    filter: [{ type: "page" }],
  });

  return {
    reload(): void {
      for (const page of pages) {
        send("Page.reload", { ignoreCache: true }, page);
      }
    },
    async stop(): Promise<void> {
      child.off("exit", reportQuit);
      child.kill();
      await exited;
    },
  };
}

function readMessages(events: Readable, onMessage: (message: Message) => void): void {
  let unfinished = "";
  events.setEncoding("utf8").on("data", (text: string) => {
    const messages = (unfinished + text).split("\0");
    unfinished = messages.pop() ?? "";
    for (const message of messages) {
      onMessage(JSON.parse(message));
    }
  });
}
