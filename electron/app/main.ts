import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { app, type BrowserWindow, clipboard, dialog, Menu, nativeTheme, shell } from "electron";
import { hintText } from "../../shared/hint.ts";
import type { AppEvent } from "../../shared/ipc-bridge.ts";
import { toFailure } from "../engine/api/failures.ts";
import { installation } from "../engine/api/workspaces.ts";
import { answerGateways } from "./agent-questions.ts";
import { EVENT_CHANNEL } from "./channels.ts";
import { confirm, pick, showFailure } from "./dialogs.ts";
import { type Engine, startEngine } from "./engine.ts";
import { serveCalls } from "./ipc.ts";
import { installMenu } from "./menu.ts";
import { prepareToServe, registerPageScheme, servePage } from "./page.ts";
import { systemProxy } from "./proxy.ts";
import type { Host } from "./session/host.ts";
import { createWindow } from "./window.ts";

interface Launch {
  folder?: string;
}

function readLaunch(): Launch {
  // Chromium's own switches are in the same list. The desktop build has no script's name before them.
  const { values } = parseArgs({
    args: process.argv.slice(1),
    options: { workspace: { type: "string" } },
    strict: false,
  });
  return { folder: typeof values.workspace === "string" ? resolve(values.workspace) : undefined };
}

function crash(error: unknown): void {
  const { message, hint } = toFailure(error);
  dialog.showErrorBox("Plugseal has to stop", `${message}\n\n${hintText(hint)}`);
  app.exit(1);
}

function send(window: BrowserWindow, event: AppEvent): void {
  if (!window.isDestroyed()) {
    window.webContents.send(EVENT_CHANNEL, event);
  }
}

async function connectWindow(window: BrowserWindow, engine: Engine): Promise<void> {
  const report = (error: unknown): Promise<void> => showFailure(window, toFailure(error));
  serveCalls(window, engine);

  // Some file systems report no events, so coming back to the window hashes everything again.
  window.webContents.once("did-finish-load", () => {
    window.on("focus", () => engine.lookAgain().catch(report));
  });
  app.on("second-instance", (_event, _argv, _cwd, launch) => {
    const { folder } = launch as Launch;
    window.show();
    if (folder) {
      engine.openFolder(folder).catch(report);
    }
  });

  nativeTheme.themeSource = await engine.theme();
  installMenu({
    send: (command) => send(window, { type: "menu", command }),
    openProject: () => engine.call("chooseWorkspace", {}).catch(report),
    setTheme: (theme) => {
      nativeTheme.themeSource = theme;
      engine.setTheme(theme).catch(report);
    },
  });
}

async function run(launch: Launch): Promise<void> {
  const { home } = installation();
  mkdirSync(home, { recursive: true, mode: 0o700 });
  // This also makes the single-instance lock one per home.
  app.setPath("userData", join(home, "window"));
  if (!app.requestSingleInstanceLock(launch)) {
    app.quit();
    return;
  }
  registerPageScheme();
  // Otherwise Electron would first build a menu of its own.
  Menu.setApplicationMenu(null);
  app.on("window-all-closed", () => app.quit());

  const opening = app.whenReady().then(() => {
    servePage();
    return createWindow();
  });
  // A notice is sent only once, so one from the first sync has to wait for the page.
  const listening = opening.then(async (window) => {
    await once(window.webContents, "did-finish-load");
    return window;
  });
  const host: Host = {
    confirm: async (question) => confirm(await opening, question),
    pick: async (what, start) => pick(await opening, what, start),
    // Opening it instead would launch a folder that is named like an application.
    showInFolder: (path) => shell.showItemInFolder(path),
    copyText: (text) => clipboard.writeText(text),
    showState: async (state) => send(await opening, { type: "state", state }),
    showProgress: async (progress) => send(await opening, { type: "progress", progress }),
    showNotice: async (notice) => send(await listening, { type: "notice", notice }),
    serversChanged: async () => send(await opening, { type: "servers" }),
    proxyFor: systemProxy,
    warn: async (failure) => showFailure(await opening, failure),
  };
  // The engine starts up while Chromium does.
  const engine = startEngine(host, launch.folder, crash);
  prepareToServe();
  await connectWindow(await opening, engine);
  await answerGateways(await opening);
}

run(readLaunch()).catch(crash);
