import type { Command } from "../programs.ts";
import type { Sandbox } from "./sandbox.ts";

export type Scope = "project" | "Personal";

/** `configured` is for a client that cannot be made to connect without a model. */
export type GatewayState = "absent" | "configured" | "connected" | "failed";

/** A real coding agent, and how to ask it what it sees. */
export interface Client {
  /** As `plugseal link` takes it. */
  id: string;
  packageName: string;
  version: string;
  command(modules: string): Command;
  /** Gives the user a config with a comment and a trusted project. Returns where a link will go. */
  prepare(sandbox: Sandbox, scope: Scope): string;
  hasSkill(sandbox: Sandbox, name: string): boolean;
  gateway(sandbox: Sandbox): Promise<GatewayState> | GatewayState;
  /** The state that shows a working link. */
  linked: Record<Scope, GatewayState>;
}
