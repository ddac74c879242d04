import { devNull } from "node:os";

export type Environment = Record<string, string>;
type Setting = [key: string, value: string];

/** How the user reaches their hosts. Git's other variables could name another repository. */
const KEPT = /^GIT_(?:SSH|SSL_|PROXY_|CONFIG_|EXEC_PATH$)/;

const VARIABLES: Environment = {
  GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file",
  GIT_NO_LAZY_FETCH: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  LC_ALL: "C",
};

const SETTINGS: Setting[] = [
  // Even a fetch runs one: reference-transaction.
  ["core.hooksPath", devNull],
  ["core.fsmonitor", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
  ["fetch.unpackLimit", "1"],
  // A header for every host would go to a stranger's too. One that is set for a URL still applies.
  ["http.extraHeader", ""],
];

/** The user's settings that `withCredentials` needs to see. */
export const CREDENTIAL_KEYS = "^(credential\\.(.*\\.)?helper|core\\.sshcommand)$";

/** In variables and not in arguments, since a helper's command may hold a secret. */
function withSettings(environment: Environment, settings: Setting[]): Environment {
  const first = Number(environment.GIT_CONFIG_COUNT) || 0;
  const added = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  const count = String(first + settings.length);
  return { ...environment, ...Object.fromEntries(added), GIT_CONFIG_COUNT: count };
}

/** Git never prompts in it, runs no hook, and knows only the repository in `folder`. */
export function gitEnvironment(folder: string): Environment {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("GIT_") || KEPT.test(name),
  );
  const own = Object.fromEntries(inherited) as Environment;
  return withSettings({ ...own, ...VARIABLES, GIT_DIR: folder }, SETTINGS);
}

/**
 * `listing` is what `git config --null` gives for `CREDENTIAL_KEYS`. A helper that is a shell
 * command and is set for no URL usually prints one token whoever asks, so it is left out.
 */
export function withCredentials(environment: Environment, listing: string): Environment {
  const settings = listing.split("\0").map((item): Setting => {
    const [key = "", ...lines] = item.split("\n");
    return [key, lines.join("\n")];
  });
  const helpers = settings.filter(
    ([key, value]) =>
      key.endsWith(".helper") && !(key === "credential.helper" && value.startsWith("!")),
  );
  const hasOwnSsh =
    environment.GIT_SSH_COMMAND ||
    environment.GIT_SSH ||
    settings.some(([key]) => key === "core.sshcommand");
  const ssh: Setting[] = hasOwnSsh
    ? []
    : [["core.sshCommand", "ssh -o BatchMode=yes -o ForwardAgent=no"]];
  return withSettings(environment, [["credential.helper", ""], ...helpers, ...ssh]);
}
