import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  fullyParallel: true,
  workers: 3,
  projects: [
    // Only on Linux has each worker a display of its own.
    { name: "app", testDir: "e2e/app", workers: process.platform === "linux" ? undefined : 1 },
    { name: "cli", testDir: "e2e/cli" },
    { name: "faults", testDir: "e2e/faults" },
    { name: "agents", testDir: "e2e/agents", timeout: 180_000 },
  ],
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  timeout: 60_000,
  expect: { timeout: 10_000 },
});
