import { readFileSync } from "node:fs";
import { check } from "./check.ts";
import type { Client, GatewayState, Scope } from "./client.ts";
import type { Sandbox } from "./sandbox.ts";

const SKILL = "meeting-minutes";

/** The skill and the gateway come and go, as the client itself reports them. */
export async function deliveryJourney(
  client: Client,
  sandbox: Sandbox,
  scope: Scope,
): Promise<void> {
  const flags = scope === "project" ? ["--json"] : ["--json", "--global"];
  const plugseal = (...args: string[]): string => sandbox.plugseal([...args, ...flags]);

  async function sees(step: string, skill: boolean, gateway: GatewayState): Promise<void> {
    const seen = { skill: client.hasSkill(sandbox, SKILL), gateway: await client.gateway(sandbox) };
    check(step, seen, { skill, gateway });
  }

  const config = client.prepare(sandbox, scope);
  const original = readFileSync(config);
  const { digest } = JSON.parse(plugseal("review", `bundled:${SKILL}`));
  plugseal("install", `bundled:${SKILL}`, "--accept", digest);
  await sees("enabled, not linked", false, "absent");

  plugseal("link", client.id);
  await sees("link", true, client.linked[scope]);
  check("config edited", !readFileSync(config).equals(original), true);

  plugseal("disable", SKILL);
  await sees("disable", false, client.linked[scope]);

  plugseal("enable", SKILL, "--accept", digest);
  await sees("enable", true, client.linked[scope]);

  plugseal("unlink", client.id);
  await sees("unlink", false, "absent");
  check("config restored", readFileSync(config).equals(original), true);
}
