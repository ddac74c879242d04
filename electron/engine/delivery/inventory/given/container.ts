import { steersLoader } from "../../../formats/environment.ts";
import { reference } from "../references.ts";
import { secretSpans } from "../secret-spans.ts";
import { blankMarker } from "./blanks.ts";

export interface CommandLine {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export const RUNNER = /(?:^|[\\/])(?:docker|podman|nerdctl)(?:\.exe)?$/i;
const VARIABLE = /^(--env=|-e=?)?([A-Za-z_]\w*)(?:=(.*))?$/s;
/** In the runner's own environment, these would decide what it does. */
const STEERS_RUNNER = /^(?:DOCKER|CONTAINERS?|PODMAN)_/;

function isPrivate(name: string, value: string): boolean {
  const spot = { place: "env", field: `env.${name}`, name } as const;
  return blankMarker([])(value, spot).includes("${") || secretSpans(value, spot).length > 0;
}

/** `-e TOKEN=value` becomes `-e TOKEN`, which gives the container the same and keeps it out of sight. */
export function withPrivateVariables(line: CommandLine): CommandLine {
  if (!RUNNER.test(line.command)) {
    return line;
  }
  const env = new Map(Object.entries(line.env));
  const args = line.args.map((word, index) => {
    const [, flag = "", name, value] = VARIABLE.exec(word) ?? [];
    const isVariable = flag !== "" || /^(?:-e|--env)$/.test(line.args[index - 1] ?? "");
    if (name === undefined || !isVariable || steersLoader(name) || STEERS_RUNNER.test(name)) {
      return word;
    }
    if (value === undefined) {
      // After the image, `-e stdio` is an argument of the server.
      if (name === name.toUpperCase() && !env.has(name)) {
        env.set(name, reference(name));
      }
      return word;
    }
    if (!isPrivate(name, value)) {
      return word;
    }
    env.set(name, value);
    return flag + name;
  });
  return { command: line.command, args, env: Object.fromEntries(env) };
}
