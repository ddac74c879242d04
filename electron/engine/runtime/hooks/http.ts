import type { HttpHandler } from "../../../../shared/hook.ts";
import { ADAPTERS, WHOLE_AGENT } from "../../agents/table.ts";
import { readConfig } from "../../base/config/file.ts";
import type { Workspace } from "../../base/workspace.ts";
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
  try {
    const sent = new Headers({ "content-type": "application/json" });
    for (const [name, text] of Object.entries(headers)) {
      sent.set(name, fill(text));
    }
    const signal = AbortSignal.timeout(limitMs);
    const request = { method: "POST", headers: sent, body: input, signal };
    const response = await fetch(url, { ...request, redirect: "error" });
    const stdout = await response.text();
    return response.ok
      ? { code: 0, stdout, stderr: "" }
      : { code: 1, stdout: "", stderr: `The server answered with ${response.status}.` };
  } catch {
    // The error's own text could quote a header, and so a secret.
    throw hookFailure(`No answer came from ${new URL(url).host}.`);
  }
}
