import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "../support/app.ts";
import { type Installation, type Route, routes } from "./routes.ts";

const INSTALL_TIMEOUT_MS = 15 * 60_000;

/** Tests whose sandbox runs an installed `plugseal`, and not the checkout's. */
export const test = base.extend<object, { route: Route; installation: Installation }>({
  route: ["tarball", { scope: "worker", option: true }],
  installation: [
    async ({ route }, use) => {
      const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "plugseal-install-")));
      try {
        await use(routes[route](scratch));
      } finally {
        rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
      }
    },
    { scope: "worker", timeout: INSTALL_TIMEOUT_MS },
  ],
  cliCommand: ({ installation }, use) => use([installation.cli]),
});
