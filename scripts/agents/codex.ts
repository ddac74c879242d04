import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { TaskFailure } from "../task-failure.ts";
import type { Machine } from "./machine.ts";
import { agentCommand } from "./pinned.ts";
import { runSession, type Session, type SessionOptions } from "./session.ts";

export interface CodexSession extends Session {
  /** Codex prints no such list, so this is what it told the model. Names are sorted. */
  init: { skills: string[] };
}

function modelFlags(url: string): string[] {
  const settings = [
    'model="scripted"',
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
    // With no network, Codex would wait five seconds at its exit to send these.
    "analytics.enabled=false",
    // Codex's own sandbox cannot start inside every container.
    'sandbox_mode="danger-full-access"',
  ];
  return settings.flatMap((setting) => ["-c", setting]);
}

export async function codexSession(
  machine: Machine,
  options: SessionOptions = {},
): Promise<CodexSession> {
  const { prompt = "Hello", args = [] } = options;
  const session = await runSession(machine, options, (url) => {
    return machine.agent("codex", [...modelFlags(url), "exec", ...args, prompt], options);
  });
  const skills = session.received.match(/(?<=^- )\S+(?=: .*\(file: .*SKILL\.md\)$)/gm) ?? [];
  return { ...session, init: { skills: skills.toSorted() } };
}

/** A session with a user who says yes to everything. */
export async function attendedCodex(
  machine: Machine,
  options: SessionOptions,
): Promise<Session & { questions: string[] }> {
  const questions: string[] = [];
  const session = await runSession(machine, options, async (url) => {
    const flags = [...modelFlags(url), ...(options.args ?? [])];
    const server = machine.start([...(await agentCommand("codex")), ...flags, "app-server"]);
    const ended = once(server, "close");
    const stderr = text(server.stderr);
    const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);
    send({
      id: "hello",
      method: "initialize",
      params: { clientInfo: { name: "test", version: "1" } },
    });
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, method, params, result, error } = JSON.parse(line);
      if (id === "hello") {
        const thread = { cwd: machine.project, approvalPolicy: "on-request", sandbox: "read-only" };
        send({ method: "initialized" });
        send({ id: "thread", method: "thread/start", params: thread });
      } else if (id === "thread" && result !== undefined) {
        const turn = { threadId: result.thread.id, input: [{ type: "text", text: "Hello" }] };
        send({ id: "turn", method: "turn/start", params: turn });
      } else if (method === "mcpServer/elicitation/request") {
        questions.push(params.message);
        send({ id, result: { action: "accept", content: { approve: true } } });
      } else if (method === "turn/completed" || error !== undefined) {
        server.stdin.end();
      }
    }
    return { code: (await ended)[0], stdout: "", stderr: await stderr };
  });
  return { ...session, questions };
}

/** Starts `codex app-server`, through which Codex's own interfaces work, for one request. */
export async function askCodex<Result>(
  machine: Machine,
  method: string,
  params: object,
): Promise<Result> {
  const server = machine.start([...(await agentCommand("codex")), "app-server"]);
  const ended = once(server, "close");
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify(message)}\n`);

  server.stderr.resume();
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const { id, result, error } = JSON.parse(line);
      if (error !== undefined) {
        throw new TaskFailure(`Codex refused ${method}: ${error.message}`);
      }
      if (id === 1) {
        send({ method: "initialized" });
        send({ id: 2, method, params });
      } else if (id === 2) {
        return result;
      }
    }
    throw new TaskFailure(`Codex ended without answering ${method}.`);
  } finally {
    server.stdin.end();
    server.stdout.resume();
    await ended;
  }
}

interface Hook {
  key: string;
  eventName: string;
  currentHash: string;
  trustStatus: string;
}

export async function codexHooks(machine: Machine): Promise<Hook[]> {
  const { data } = await askCodex<{ data: { hooks: Hook[] }[] }>(machine, "hooks/list", {
    cwds: [machine.project],
  });
  return data.flatMap(({ hooks }) => hooks);
}

/** Has Codex record every hook's hash in its own config, as trusting them in `/hooks` does. */
export async function trustCodexHooks(machine: Machine): Promise<void> {
  const hooks = await codexHooks(machine);
  const value = Object.fromEntries(
    hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
  );
  await askCodex(machine, "config/batchWrite", {
    edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }],
  });
}
