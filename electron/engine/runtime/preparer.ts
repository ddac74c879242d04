import type { CallToolResult } from "@modelcontextprotocol/client";
import type { ExtensionRef } from "../../../shared/extension.ts";
import type { ProgramResult } from "../../../shared/program.ts";
import { builtInNames } from "../agents/tool-names.ts";
import type { Workspace } from "../base/workspace.ts";
import { approvedServer } from "../trust/approved.ts";
import type { Policy } from "../trust/policy/policy.ts";
import { amendProgramResult, amendReply } from "./amend.ts";
import { aliasCall, aliasesOf, serverCall, type ToolInput } from "./calls.ts";
import type { Call } from "./gate.ts";
import { localToolCall } from "./local-tools/call.ts";
import { assertSwitchedOn } from "./modules/built-ins.ts";
import type { Modules } from "./modules/modules.ts";
import type { Pool } from "./pool.ts";
import { type ProgramHost, programCommandCall, programToolCall } from "./programs/program-calls.ts";
import type { Served } from "./served.ts";
import { asToolUse, programOutcome, replyOutcome } from "./tool-use.ts";

interface Parts {
  caller: Workspace;
  served: Served;
  policy: Policy;
  pool: Pool;
  modules: Modules;
}

/** Makes a `Call` of each kind of tool or command. `Runtime.perform` decides on it and runs it. */
export class Preparer {
  readonly #parts: Parts;
  readonly #host: ProgramHost;

  constructor(parts: Parts, host: ProgramHost) {
    this.#parts = parts;
    this.#host = host;
  }

  async alias(ref: ExtensionRef, alias: string, input: ToolInput): Promise<Call<CallToolResult>> {
    const { caller, policy, served } = this.#parts;
    const sealed = await served.require(ref);
    const target = aliasesOf(sealed).find(({ name }) => name === alias)?.target;
    if (target !== undefined) {
      await assertSwitchedOn(caller, target);
    }
    return {
      ...aliasCall(sealed, alias, input, caller, policy),
      ...asToolUse({
        parts: [sealed.id, alias],
        otherNames: builtInNames(target),
        input,
        prepare: (other) => this.alias(ref, alias, other),
        outcomeOf: replyOutcome,
        amend: amendReply,
      }),
    };
  }

  async server(
    ref: ExtensionRef,
    name: string,
    tool: string,
    input: ToolInput,
  ): Promise<Call<CallToolResult>> {
    const server = approvedServer(await this.#parts.served.require(ref), name);
    return {
      ...serverCall(server, tool, input, () => this.#parts.pool.connect(server)),
      ...asToolUse({
        parts: [server.sealed.id, name, tool],
        input,
        prepare: (other) => this.server(ref, name, tool, other),
        outcomeOf: replyOutcome,
        amend: amendReply,
      }),
    };
  }

  async localTool(
    ref: ExtensionRef,
    tool: string,
    input: ToolInput,
  ): Promise<Call<CallToolResult>> {
    const sealed = await this.#parts.served.require(ref);
    return {
      ...(await localToolCall(sealed, tool, input, this.#parts.caller, this.#host.by)),
      ...asToolUse({
        parts: [sealed.id, tool],
        input,
        prepare: (other) => this.localTool(ref, tool, other),
        outcomeOf: replyOutcome,
        amend: amendReply,
      }),
    };
  }

  async moduleTool(
    ref: ExtensionRef,
    tool: string,
    input: ToolInput,
  ): Promise<Call<CallToolResult>> {
    const { moduleToolCall } = await import("./modules/calls.ts");
    return moduleToolCall(this.#parts.modules, ref, tool, input, this.#host.by);
  }

  async programTool(
    ref: ExtensionRef,
    tool: string,
    input: ToolInput,
  ): Promise<Call<ProgramResult>> {
    const sealed = await this.#parts.served.require(ref);
    return {
      ...(await programToolCall(sealed, tool, input, this.#host)),
      ...asToolUse({
        parts: [sealed.id, tool],
        input,
        prepare: (other) => this.programTool(ref, tool, other),
        outcomeOf: programOutcome,
        amend: amendProgramResult,
      }),
    };
  }

  /** `given` is the command's words, or its arguments by name as a tool takes them. */
  async programCommand(
    ref: ExtensionRef,
    command: string,
    given: string[] | ToolInput,
  ): Promise<Call<ProgramResult>> {
    const sealed = await this.#parts.served.require(ref);
    const call = await programCommandCall(sealed, command, given, this.#host);
    const prepare = (other: typeof given): Promise<Call<ProgramResult>> =>
      this.programCommand(ref, command, other);
    if (Array.isArray(given)) {
      return { ...call, again: () => prepare(given) };
    }
    const parts = [sealed.id, call.subject.tool];
    return {
      ...call,
      ...asToolUse({
        parts,
        input: given,
        prepare,
        outcomeOf: programOutcome,
        amend: amendProgramResult,
      }),
    };
  }
}
