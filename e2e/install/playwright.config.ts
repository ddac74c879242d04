import { existsSync } from "node:fs";
import { defineConfig } from "@playwright/test";
import type { Route } from "./routes.ts";

const NPM_ROUTES: Route[] = ["tarball", "tarball-global", "git", "git-global"];

export default defineConfig<object, { route: Route }>({
  // Packing and packaging both rebuild dist/.
  workers: 1,
  // After a failure, each further test would install again.
  maxFailures: 1,
  projects: [
    ...NPM_ROUTES.map((route) => ({
      name: route,
      use: { route },
      testMatch: ["product.spec.ts", "package.spec.ts"],
    })),
    {
      name: "desktop",
      use: { route: "desktop" },
      testMatch: ["product.spec.ts", "desktop.spec.ts"],
    },
    {
      name: "deb",
      use: { route: "deb" },
      testMatch: existsSync("/etc/debian_version") ? ["product.spec.ts", "debian.spec.ts"] : [],
    },
  ],
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
});
