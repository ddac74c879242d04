import { defineConfig } from "@playwright/test";

export default defineConfig({
  // Each worker has to make a Windows of its own.
  workers: 1,
  outputDir: "../../test-results",
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  timeout: 180_000,
  expect: { timeout: 30_000 },
});
