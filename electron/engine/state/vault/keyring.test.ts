import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startKeyring } from "../../../testing/keyring.ts";
import { scratchFolder } from "../../../testing/scratch.ts";
import { refusal } from "../../../testing/workspace.ts";
import { readFromKeyring, writeToKeyring } from "./keyring.ts";

describe.skipIf(process.platform !== "linux")("on a private bus, which only Linux has", () => {
  test("what is written outlives the keyring's daemon", async () => {
    const home = scratchFolder();
    const first = await startKeyring(home);
    onTestFinished(first.stop);
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", first.env.DBUS_SESSION_BUS_ADDRESS);
    expect(await readFromKeyring("account")).toBeUndefined();
    await writeToKeyring("account", "secret");
    await first.stop();
    expect((await refusal(readFromKeyring("account"))).code).toBe("no-keyring");

    const second = await startKeyring(home);
    onTestFinished(second.stop);
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", second.env.DBUS_SESSION_BUS_ADDRESS);
    expect(await readFromKeyring("account")).toBe("secret");
  });

  test("a bus that never answers is given up on, and nothing stays connected to it", async () => {
    const path = join(scratchFolder(), "bus");
    const silent = createServer((socket) => socket.resume()).listen(path);
    onTestFinished(() => {
      vi.useRealTimers();
      silent.close();
    });
    vi.stubEnv("DBUS_SESSION_BUS_ADDRESS", `unix:path=${path}`);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const refused = refusal(readFromKeyring("account"));
    const [socket] = await once(silent, "connection");
    const closed = once(socket, "close");
    vi.advanceTimersByTime(30_000);
    expect((await refused).message).toContain("no answer in 30 seconds");
    await closed;
  });
});
