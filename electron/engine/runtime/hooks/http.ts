import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { Agent, fetch, Headers } from "undici";
import { Refusal } from "../../../../shared/failure.ts";
import type { HttpHandler } from "../../../../shared/hook.ts";
import { WHOLE_AGENT } from "../../agents/hooking.ts";
import { ADAPTERS } from "../../agents/table.ts";
import { readConfig } from "../../base/config/file.ts";
import type { Workspace } from "../../base/workspace.ts";
import { refusedAddress } from "./addresses.ts";
import { outputOf } from "./grants.ts";
import { type Ended, hookFailure } from "./verdict.ts";

const VARIABLE = /\$\{(\w+)\}|\$(\w+)/g;

/** One of Claude Code's lists, from all of its settings. Undefined where none of them has it. */
function agentList(project: Workspace, key: string): unknown[] | undefined {
  const files =
    ADAPTERS[WHOLE_AGENT].places(project).hookSwitches?.flatMap((each) => each.files) ?? [];
  const lists = files.map((file) => outputOf(readConfig(file) ?? "")?.[key]).filter(Array.isArray);
  return lists.length === 0 ? undefined : lists.flat();
}

function fits(url: string, pattern: unknown): boolean {
  const literal = (text: string): string => text.replace(/[^\w]/g, "\\$&");
  return new RegExp(`^${String(pattern).split("*").map(literal).join(".*")}$`).test(url);
}

/** Connects only to the addresses that were checked, so that a second lookup cannot give others. */
async function agentFor({ hostname }: URL, signal: AbortSignal): Promise<Agent> {
  const addresses = await Promise.race([
    lookup(hostname.replace(/^\[|\]$/g, ""), { all: true }),
    once(signal, "abort").then(() => Promise.reject(signal.reason)),
  ]);
  const refused = refusedAddress(addresses.map(({ address }) => address));
  if (refused !== undefined) {
    throw hookFailure(
      `${hostname} is at ${refused}. A hook may not call a private or link-local address.`,
    );
  }
  return new Agent({
    autoSelectFamily: true,
    headersTimeout: 0,
    connect: { lookup: (_host, _options, found) => found(null, addresses) },
  });
}

/** Posts an event in Claude Code's place, within the limits that its settings put on such hooks. */
export async function postEvent(
  { url, headers = {}, allowedEnvVars = [] }: HttpHandler,
  project: Workspace,
  { input, env, limitMs }: { input: string; env: Record<string, string>; limitMs: number },
): Promise<Ended> {
  if (agentList(project, "allowedHttpHookUrls")?.some((each) => fits(url, each)) === false) {
    throw hookFailure("Claude Code's allowedHttpHookUrls does not list its address.");
  }
  const permitted = agentList(project, "httpHookAllowedEnvVars") ?? allowedEnvVars;
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare ?? "";
      const value = allowedEnvVars.includes(name) && permitted.includes(name) ? env[name] : "";
      return value?.replace(/[\r\n\0]/g, "") ?? "";
    });
  let dispatcher: Agent | undefined;
  try {
    const sent = new Headers({ "content-type": "application/json" });
    for (const [name, text] of Object.entries(headers)) {
      sent.set(name, fill(text));
    }
    const signal = AbortSignal.timeout(limitMs);
    dispatcher = await agentFor(new URL(url), signal);
    const request = { method: "POST", headers: sent, body: input, signal, dispatcher };
    const response = await fetch(url, { ...request, redirect: "error" });
    const stdout = await response.text();
    return response.ok
      ? { code: 0, stdout, stderr: "" }
      : { code: 1, stdout: "", stderr: `The server answered with ${response.status}.` };
  } catch (error) {
    // The error's own text could quote a header, and so a secret.
    throw error instanceof Refusal
      ? error
      : hookFailure(`No answer came from ${new URL(url).host}.`);
  } finally {
    await dispatcher?.destroy();
  }
}
