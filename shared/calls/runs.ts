import { Type } from "@sinclair/typebox";
import type { AuditedTools, ProgramRun, ServerTest, ToolReply } from "../ipc-results.ts";
import type { ModuleReport } from "../modules.ts";
import type { SettingState } from "../program.ts";
import { closed, Hash, LongText, Ref, ServerRef, Text } from "./inputs.ts";
import { call, changes } from "./row.ts";

const Invocation = Type.Union([
  Type.Object({ command: Text, words: Type.Array(LongText, { maxItems: 1024 }) }, closed),
  /** `input` is JSON. */
  Type.Object({ tool: Text, input: LongText }, closed),
]);

export const runRows = {
  /** Starts nothing. */
  getServerTest: call(ServerRef).gives<ServerTest>(),
  /** It may learn that the server needs a sign-in. */
  startServer: changes(ServerRef).gives<null>(),
  stopServer: call(ServerRef).gives<null>(),
  /** Raises the native confirmation. `hash` is that of the list on screen. */
  approveTools: changes(
    Type.Object(
      {
        ref: Ref,
        server: Text,
        hash: Hash,
        asks: Type.Optional(Type.Union([Type.Literal("plugseal"), Type.Literal("agent")])),
      },
      closed,
    ),
  ).gives<"approved" | "cancelled">(),
  /** `input` is JSON. Raises the native confirmation if the rules say to ask. */
  callTool: call(
    Type.Object({ ref: Ref, server: Text, tool: Text, input: LongText }, closed),
  ).gives<ToolReply | null>(),

  /** Raises the native confirmation if the rules say to ask. */
  runProgram: call(Type.Object({ ref: Ref, invocation: Invocation }, closed)).gives<ProgramRun>(),
  stopProgram: call(Ref).gives<null>(),
  /** Hashes the sealed copy again, and runs nothing. */
  auditTools: call(Ref).gives<AuditedTools>(),
  /** Sets the approved modules up, which is the only way to learn what one offers. */
  loadModule: call(Ref).gives<ModuleReport>(),
  listSettings: call(Ref).gives<SettingState[]>(),
  /** `text` is the value as it was typed. Without it, the setting returns to its default. */
  changeSetting: changes(
    Type.Object({ ref: Ref, key: Text, text: Type.Optional(LongText) }, closed),
  ).gives<SettingState[]>(),
};
