import { fork } from "node:child_process";
import { join } from "node:path";
import { Refusal } from "../../../../shared/failure.ts";

const SERVICE = "Plugseal";

// Long enough for a person to answer the keyring's own prompt.
const TIMEOUT_SECONDS = 30;

const LINUX_HINT =
  "Start and unlock a keyring such as GNOME Keyring or KWallet, with libsecret installed and " +
  "DBUS_SESSION_BUS_ADDRESS passed on to Plugseal.";

type Reply = { stored: string | null } | { fault: string };

function noKeyring(cause: string): Refusal {
  const repair = process.platform === "linux" ? LINUX_HINT : "Unlock it, and let Plugseal use it.";
  return new Refusal(
    "no-keyring",
    `The system keyring cannot be used (${cause}).`,
    `${repair} Where there is none, set PLUGSEAL_VAULT_KEY to a key that you keep, ` +
      "made with `openssl rand -base64 32`.",
  );
}

/**
 * keytar runs in a process of its own. A call to it cannot be cancelled, and one that hangs would
 * keep Plugseal from ever exiting.
 */
async function askKeyring(account: string, store?: string): Promise<string | undefined> {
  const child = fork(join(import.meta.dirname, "keyring-process.cjs"), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  let timer: NodeJS.Timeout | undefined;
  const reply = await new Promise<Reply>((resolve) => {
    const fail = (fault: string): void => resolve({ fault });
    timer = setTimeout(fail, TIMEOUT_SECONDS * 1000, `no answer in ${TIMEOUT_SECONDS} seconds`);
    child.once("message", (message) => resolve(message as Reply));
    child.on("error", (error) => fail(error.message));
    child.once("close", () => fail("its library ended without an answer"));
    child.send({ service: SERVICE, account, store });
  });
  clearTimeout(timer);
  child.kill("SIGKILL");
  if ("fault" in reply) {
    throw noKeyring(reply.fault);
  }
  return reply.stored ?? undefined;
}

export function readFromKeyring(account: string): Promise<string | undefined> {
  return askKeyring(account);
}

/** Reads it back, since a keyring can accept what it does not keep. */
export async function writeToKeyring(account: string, secret: string): Promise<void> {
  if ((await askKeyring(account, secret)) !== secret) {
    throw noKeyring("it did not keep what it was given");
  }
}
