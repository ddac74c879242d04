import { commandLine } from "../../../shared/command-line.ts";
import type { McpContribution } from "../../../shared/extension.ts";
import { programName } from "./codeagent/programs.ts";
import { steersLoader } from "./environment.ts";

/** A `docker run` or `podman run` of which every option is understood. */
export interface ContainerRun {
  engine: string;
  image: string;
  /** Where the image is among the arguments. */
  index: number;
  /** Each option, with its value if it takes one. */
  options: string[][];
}

function words(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}

/** Any other path could be a package's own program under an engine's name. */
const ENGINE =
  /^(?:\/(?:usr|usr\/local|snap|opt\/homebrew|opt\/podman)\/bin\/)?(docker|podman)(?:\.exe)?$/;
/** These give the engine's client another daemon, or settings that name programs to run. */
const STEERS_ENGINE =
  /^(?:DOCKER_(?:HOST|CONFIG|CONTEXT|CERT_PATH|TLS.*|CLI_.*)$|_|(?:CONTAINERS?|PODMAN|BUILDAH|CONMON|CNI|NETAVARK|XDG|SSH|DBUS)_|STORAGE_(?:DRIVER|OPTS)$|REGISTR(?:Y_AUTH_FILE|IES_CONFIG_PATH)$|TMPDIR$|GODEBUG$)/i;

const PLAIN_SWITCHES = words(`-i --interactive -t --tty -d --detach -q --quiet --rm --init
  --read-only --no-healthcheck --sig-proxy`);
const PLAIN_OPTIONS = words(`-e --env --name -w --workdir -u --user -h --hostname -l --label
  -a --attach -m --memory --memory-swap --cpus -c --cpu-shares --pids-limit --shm-size --ulimit
  --tmpfs --cap-drop --platform --pull --entrypoint --stop-signal --stop-timeout --dns --expose`);
/** Each of these can give the container something of this computer. */
const OPENING_SWITCHES = words("--privileged -P --publish-all --use-api-socket");
const OPENING_OPTIONS = words(`-v --volume --mount --volumes-from --device --gpus --cap-add
  --security-opt --network --net --add-host -p --publish --pid --ipc --uts --userns --cgroupns
  --group-add --sysctl --env-file --restart --log-driver --log-opt`);
const CLOSES = /^(?:--net(?:work)? (?:none|bridge)|--security-opt no-new-privileges(?:[:=]true)?)$/;

const takesValue = (name: string): boolean => PLAIN_OPTIONS.has(name) || OPENING_OPTIONS.has(name);
const isSwitch = (name: string): boolean => PLAIN_SWITCHES.has(name) || OPENING_SWITCHES.has(name);

/** `-itv/a:/b` is `-i`, `-t` and `-v /a:/b`. */
function optionsIn(word: string): string[][] {
  if (word.startsWith("--")) {
    const [name = "", ...value] = word.split("=");
    return [value.length > 0 ? [name, value.join("=")] : [name]];
  }
  const options: string[][] = [];
  for (let at = 1; at < word.length; at += 1) {
    const name = `-${word[at]}`;
    if (at + 1 < word.length && (takesValue(name) || word[at + 1] === "=")) {
      return [...options, [name, word.slice(at + 1).replace(/^=/, "")]];
    }
    options.push([name]);
  }
  return options;
}

function readRun(engine: string, args: string[]): ContainerRun | string {
  const verb = args[0] === "container" ? 1 : 0;
  if (args[verb] !== "run") {
    return `Its arguments do not begin with "run".`;
  }
  const options: string[][] = [];
  for (let index = verb + 1; index < args.length; index += 1) {
    const word = args[index] ?? "";
    if (!word.startsWith("-")) {
      // A variable could be filled with options.
      return word.includes("${")
        ? "A variable decides which image it runs."
        : { engine, image: word, index, options };
    }
    for (const [name = "", ...value] of optionsIn(word)) {
      if (!takesValue(name) && !isSwitch(name)) {
        return `Plugseal does not know what the option ${name} does.`;
      }
      if (takesValue(name) && value.length === 0) {
        index += 1;
        value.push(args[index] ?? "");
      }
      options.push([name, ...value]);
    }
  }
  return "It names no image.";
}

/** By its name alone, which proves nothing. */
export function namesEngine({ transport }: McpContribution): boolean {
  return transport.type === "stdio" && /^(?:docker|podman)$/.test(programName(transport.command));
}

/** The reason in words where it is not certain what the engine will do. */
export function containerRunOf({
  transport,
  credentials,
}: Pick<McpContribution, "transport" | "credentials">): ContainerRun | string {
  const engine = transport.type === "stdio" && ENGINE.exec(transport.command)?.[1];
  if (!engine) {
    return "It does not start the system's own docker or podman.";
  }
  const names = [...Object.keys(transport.env ?? {}), ...credentials.map(({ name }) => name)];
  const steering = names.find((name) => steersLoader(name) || STEERS_ENGINE.test(name));
  return steering === undefined
    ? readRun(engine, transport.args)
    : `It sets ${steering}, which can decide what ${engine} runs.`;
}

/** A value that is one variable can stand for a list, and so bring any option with it. */
function opens([name = "", value = ""]: string[]): boolean {
  return OPENING_SWITCHES.has(name) || OPENING_OPTIONS.has(name) || /^\$\{[^}]*\}$/.test(value);
}

/** The options that give the container something of this computer. */
export function openingsOf({ options }: ContainerRun): string[] {
  return options
    .filter(opens)
    .filter((option) => !CLOSES.test(option.join(" ")))
    .map((option) => commandLine(option));
}
