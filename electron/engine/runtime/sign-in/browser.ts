import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  // Unlike `start`, it involves no shell, which would read the `&` of an address.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};
const NOT_FOR_THE_BROWSER = /^(?:PLUGSEAL_|ELECTRON_RUN_AS_NODE$)/;

/** `BROWSER` lists commands, in which `%s` stands for the address. */
function commandsFor({ href }: URL): string[][] {
  const chosen = (process.env.BROWSER ?? "").split(delimiter).filter((each) => each.trim() !== "");
  const commands = chosen.map((each) => (existsSync(each) ? [each] : each.trim().split(/\s+/)));
  const system = OPENERS[process.platform] ?? ["xdg-open"];
  return (commands.length > 0 ? commands : [system]).map((words) =>
    words.some((word) => word.includes("%s"))
      ? words.map((word) => word.replaceAll("%s", () => href))
      : [...words, href],
  );
}

function succeeds([command = "", ...args]: string[]): Promise<boolean> {
  const variables = Object.entries(process.env).filter(([name]) => !NOT_FOR_THE_BROWSER.test(name));
  const env = Object.fromEntries(variables);
  const child = spawn(command, args, { env, stdio: "ignore", detached: true });
  child.unref();
  return new Promise((resolve) => {
    child.once("error", () => resolve(false)).once("exit", (code) => resolve(code === 0));
  });
}

/** Says whether one opened. It may settle only when that browser ends, so do not wait for it. */
export async function openBrowser(url: URL): Promise<boolean> {
  // An opener hands any other scheme to whichever program claims it.
  for (const command of /^https?:$/.test(url.protocol) ? commandsFor(url) : []) {
    if (await succeeds(command)) {
      return true;
    }
  }
  return false;
}
