import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../../testing/scratch.ts";
import { openBrowser } from "./browser.ts";

test.skipIf(process.platform === "win32")(
  "the first command of BROWSER that works gets a web address as one word, and no key",
  async () => {
    const browser = join(scratchFolder(), "browser");
    const script = '#!/bin/sh\nprintf "%s|%s|%s" "$1" "$2" "$PLUGSEAL_VAULT_KEY" > "$0.out"\n';
    writeFileSync(browser, script, { mode: 0o755 });
    vi.stubEnv("PLUGSEAL_VAULT_KEY", "key");
    vi.stubEnv("BROWSER", `${browser}-missing:false:${browser} --url=%s new`);
    expect(await openBrowser(new URL("file:///etc/hostname"))).toBe(false);
    expect(existsSync(`${browser}.out`)).toBe(false);

    const page = "https://issuer.example/?a=$&b=$(id);c";
    expect(await openBrowser(new URL(page))).toBe(true);
    expect(readFileSync(`${browser}.out`, "utf8")).toBe(`--url=${page}|new|`);
  },
);
