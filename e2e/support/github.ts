import { type GitHubServer, startGitHub } from "../../electron/testing/github/server.ts";
import { type App, test as base, button } from "./app.ts";

/** Like the app's `test`, with the sandbox pointed at a loopback GitHub. */
export const test = base.extend<{ github: GitHubServer }>({
  github: async ({}, use) => {
    const github = await startGitHub();
    await use(github);
    await github.stop();
  },
  sandbox: async ({ sandbox, github }, use) => {
    Object.assign(sandbox.env, github.env);
    await use(sandbox);
  },
});

export async function openDiscover({ page }: App, source: string) {
  await page.getByRole("tab", { name: "Discover" }).click();
  await page.getByRole("radio", { name: source }).click();
}

/** Types into the box of Remote sources, and presses Enter. */
export async function askGitHub(app: App, text: string): Promise<void> {
  await openDiscover(app, "Remote sources");
  const box = app.page.getByRole("searchbox", { name: "Repository, package or words" });
  await box.fill(text);
  await box.press("Enter");
}

export function candidates({ page }: App) {
  return page.getByRole("listbox", { name: "Candidates" }).getByRole("option");
}

/** Imports what is in the open preview, and enables it. */
export async function importAndEnable({ preview, details, dialogs }: App): Promise<void> {
  await button(preview, "Import").click();
  await button(details, "Enable").click();
  await dialogs.press("Enable");
  await button(details, "Disable").waitFor();
}

export async function chooseVersion({ page, details }: App, item: string): Promise<void> {
  await button(details, "Version").click();
  await page.getByRole("menuitem", { name: item }).click();
}
