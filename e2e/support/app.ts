import { _electron, type ElectronApplication, type Locator, type Page } from "@playwright/test";
import { type Display, startDisplay } from "../../scripts/runtime/virtual-display.ts";
import { type Dialogs, replaceDialogs } from "./dialogs.ts";
import { test as base, expect, REPOSITORY, type Sandbox } from "./sandbox.ts";

export { expect } from "./sandbox.ts";

/** The running app, and the parts of its window that most tests need. */
export interface App {
  electron: ElectronApplication;
  page: Page;
  dialogs: Dialogs;
  details: Locator;
  preview: Locator;
  refusal: Locator;
  notifications: Locator;
  /** The row of the Skills or Plugins list whose text starts with this name. */
  row(name: string): Locator;
  show(panel: "Skills" | "Plugins" | "Agents" | "Permissions" | "Activity"): Promise<void>;
  /** Clicks an item of the application menu. */
  menu(label: string): Promise<void>;
  /** Presses Import file or Import folder, and picks the path. */
  choose(mode: "file" | "folder", path: string): Promise<void>;
  /** Calls main as the page does, with input that the page itself might never send. */
  call(name: unknown, input: unknown): Promise<any>;
  /** Lets the console hold errors that a test provokes on purpose. */
  allowErrors(pattern: RegExp): void;
  /** Fails on an error in the page, or on a native dialog that the test did not expect. */
  quit(): Promise<void>;
}

export function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export async function openTab(scope: Locator, name: string): Promise<Locator> {
  await scope.getByRole("tab", { name }).click();
  return scope.getByRole("tabpanel", { name });
}

function clickMenuItem(electron: ElectronApplication, label: string): Promise<void> {
  return electron.evaluate(({ Menu }, wanted) => {
    const within = (menu?: Electron.Menu | null): Electron.MenuItem[] =>
      menu?.items.flatMap((item) => [item, ...within(item.submenu)]) ?? [];
    const item = within(Menu.getApplicationMenu()).find((each) => each.label === wanted);
    if (item === undefined) {
      throw new Error(`The menu has no item "${wanted}".`);
    }
    item.click();
  }, label);
}

async function errorsOf(page: Page): Promise<string[]> {
  const logged = (await page.consoleMessages()).filter((message) => message.type() === "error");
  const thrown = await page.pageErrors();
  return [...logged.map((message) => message.text()), ...thrown.map(String)];
}

async function drive(electron: ElectronApplication): Promise<App> {
  const page = await electron.firstWindow();
  const settings = page.getByRole("navigation", { name: "Settings" });
  const allowed: RegExp[] = [];
  // While main is busy starting, the inspector can lose the result of an evaluation.
  await settings.waitFor();
  const dialogs = await replaceDialogs(electron);

  return {
    electron,
    page,
    dialogs,
    details: page.getByRole("region", { name: "Details" }),
    preview: page.getByRole("dialog", { name: "Review before import" }),
    refusal: page.getByRole("dialog", { name: "This cannot be imported" }),
    notifications: page.getByRole("region", { name: "Notifications" }),
    row: (name) =>
      page
        .getByRole("listbox", { name: /^(Skills|Plugins)$/ })
        .getByRole("option", { name: new RegExp(`^${name} `) }),
    show: (panel) => settings.getByRole("button", { name: panel }).click(),
    menu: (label) => clickMenuItem(electron, label),
    async choose(mode, path) {
      await button(page, `Import ${mode}`).click();
      await dialogs.pick(path);
    },
    call: (name, input) =>
      page.evaluate((both) => (window as any).plugseal.call(...both), [name, input]),
    allowErrors: (pattern) => void allowed.push(pattern),
    async quit() {
      const errors = await errorsOf(page);
      const unanswered = await dialogs.unanswered();
      await electron.close();
      const unexpected = errors.filter((error) => !allowed.some((each) => each.test(error)));
      expect(unexpected, "errors in the page").toEqual([]);
      expect(unanswered, "native dialogs left open").toEqual([]);
    },
  };
}

function startElectron({ root, env }: Sandbox, args: string[]): Promise<ElectronApplication> {
  // Left to itself, Playwright would force the light scheme and so hide the app's own choice.
  return _electron.launch({ args: [REPOSITORY, ...args], cwd: root, env, colorScheme: null });
}

interface Fixtures {
  /** Starts the built app with these arguments. */
  launch(...args: string[]): Promise<App>;
  /** The app, open in the sandbox's project. */
  app: App;
}

export const test = base.extend<Fixtures, { display: Display }>({
  display: [
    async ({}, use) => {
      const display = await startDisplay();
      await use(display);
      await display.stop();
    },
    { scope: "worker" },
  ],
  launch: async ({ sandbox, display }, use) => {
    Object.assign(sandbox.env, display.env);
    const started: ElectronApplication[] = [];
    const apps: App[] = [];
    await use(async (...args) => {
      const electron = await startElectron(sandbox, args);
      started.push(electron);
      const app = await drive(electron);
      apps.push(app);
      return app;
    });
    try {
      await Promise.all(apps.filter(({ page }) => !page.isClosed()).map((app) => app.quit()));
    } finally {
      await Promise.all(started.map((electron) => electron.close()));
    }
  },
  app: async ({ launch, sandbox }, use) => {
    await use(await launch("--workspace", sandbox.project));
  },
});
