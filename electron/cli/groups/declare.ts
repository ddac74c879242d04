import { type Command, Option } from "commander";
import { expectedFailure } from "../../engine/api/failures.ts";
import { arrive } from "../../engine/api/moves.ts";
import { recoverAtStart } from "../../engine/api/start.ts";
import type { Workspace } from "../../engine/api/workspaces.ts";
import { type GlobalOptions, workspaceFlags, workspaceOf } from "../invocation.ts";
import { aimHintsWith } from "../output/hints.ts";
import { deliver, type Report } from "../report.ts";

export const STRICT = ["--strict", "hold skills to the strict profile"] as const;
export const REF = ["--ref <ref>", "a branch, tag or commit, or a version on npm"] as const;
export const TOKEN = [
  "--github-token-env <name>",
  "send GitHub the token in this variable",
] as const;
export const FORCE = ["-f, --force", "replace local edits, keeping them in the trash"] as const;
export const ACCEPT_COMMAND = [
  "--accept-command <sha256>",
  "the command hash that you reviewed; alone, it imports and approves nothing",
] as const;
export const TRUST_CODE = [
  "--trust-code",
  "also let the accepted digest's native code run",
] as const;
export const ACCEPT_RISK = [
  "--accept-risk <reason>",
  "why a member with a high-severity finding may be approved; it is journalled",
] as const;
export const SOURCE_ID = [
  "--source-id <id>",
  "the id of a dalo source, in place of the one in its dalo.toml",
] as const;
export const FULL = ["--full", "show every file and finding, and not the summary"] as const;
export const AS = ["--as <id>", "import under another id"] as const;
export const TRUST = [
  "--trust-publisher <fingerprint>",
  "also trust this signing key",
  collect,
] as const;

/** For a flag that may be repeated. A variadic one would swallow the source that follows it. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A command that needs the workspace says for itself why it cannot be opened. */
function ifOpens(options: GlobalOptions): Workspace | undefined {
  try {
    return workspaceOf(options);
  } catch (error) {
    expectedFailure(error);
    return undefined;
  }
}

async function followMove(options: GlobalOptions, raises: boolean): Promise<void> {
  const workspace = ifOpens(options);
  const question = workspace && (await arrive(workspace));
  if (question !== undefined && raises) {
    await (await import("../commands/moved.ts")).raise(question, options);
  }
}

/**
 * Makes a command's action from a function that is loaded only when the command runs. The
 * function takes the command's arguments, then its flags together with the global ones.
 */
export function lazily<Name extends string>(
  load: () => Promise<Record<Name, (...input: never[]) => Promise<Report>>>,
  name: Name,
): (this: Command) => Promise<void> {
  return async function run(this: Command): Promise<void> {
    const options = this.optsWithGlobals();
    aimHintsWith(workspaceFlags(options));
    await followMove(options, this.name() !== "moved");
    await recoverAtStart();
    const action = (await load())[name];
    const report = await action(...([...this.processedArgs, options] as never[]));
    deliver(report, options.json === true);
  };
}

export function withSourceOptions(command: Command): Command {
  return command
    .option(...REF)
    .option("--entry <name>", "a marketplace entry as scan lists it, or a plugin of a dalo source")
    .option(...SOURCE_ID)
    .option(...TOKEN)
    .option(...STRICT);
}

/** For every command that can approve code. */
export function withAccessOptions(command: Command): Command {
  return command
    .option("--allow-read <path>", "for code: also let it read this", collect)
    .option("--allow-write <path>", "for code: also let it change this", collect)
    .option("--allow-host <host>", "for code: let it reach only the hosts so named", collect)
    .option("--network", "for code: give the whole network back")
    .option("--no-network", "for code: take the network away")
    .option("--confined", "for code: start again from the default access")
    .addOption(
      new Option("--unconfined", "for code: let it reach all that you can").conflicts([
        "allowRead",
        "allowWrite",
        "allowHost",
        "network",
        "confined",
      ]),
    );
}
