import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  workers: 2,
  projects: [
    // Windows on one display compete for the keyboard focus and the clipboard.
    { name: "app", testDir: "e2e/app", workers: 1 },
    { name: "cli", testDir: "e2e/cli" },
  ],
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
});
