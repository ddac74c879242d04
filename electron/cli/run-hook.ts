import { AGENT_IDS } from "../../shared/delivery.ts";
import { decodeWord } from "../engine/api/hook.ts";
import { type HookOptions, hook } from "./commands/hook.ts";

/** The first is for the launcher. The second asks for the check, which always runs. */
const IGNORED = ["--own-guard", "--start-check"];

/** Reads the flags as Plugseal registers them. Anything else is left to the full parser. */
function plainHookOptions(args: string[]): HookOptions | undefined {
  const options: HookOptions = { agent: "claude" };
  const words = args.map(decodeWord);
  for (let flag = words.shift(); flag !== undefined; flag = words.shift()) {
    const [value] = words;
    const agent = AGENT_IDS.find((id) => id === value);
    if (flag === "--global") {
      options.global = true;
    } else if (flag === "--only-there") {
      options.onlyThere = true;
    } else if (flag === "--probe") {
      options.probe = true;
    } else if (flag === "--who-asks") {
      options.whoAsks = true;
    } else if (flag === "--without-grants") {
      options.withoutGrants = true;
    } else if (flag === "--run" && value !== undefined) {
      options.run = words.shift();
    } else if (flag === "--agent" && agent !== undefined) {
      options.agent = agent;
      words.shift();
    } else if ((flag === "--event" || flag === "-C") && value !== undefined) {
      options[flag === "-C" ? "workspace" : "event"] = words.shift();
    } else if (!IGNORED.includes(flag)) {
      return undefined;
    }
  }
  return options.global && options.workspace !== undefined ? undefined : options;
}

/** An agent waits for this at every tool call, so it does without commander where it can. */
export async function runHook([_command, ...flags]: string[]): Promise<boolean> {
  const options = plainHookOptions(flags);
  if (options !== undefined) {
    await hook(options);
  }
  return options !== undefined;
}
