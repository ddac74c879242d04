import { join } from "node:path";
import { BrowserWindow, nativeTheme, type WebContents } from "electron";
import { isOwnUrl, PAGE_URL } from "./page.ts";

/** The page shows text from strangers, so it gets no way out: no navigation, window or network. */
function confine(contents: WebContents): void {
  contents.on("will-frame-navigate", (event) => event.preventDefault());
  contents.on("will-attach-webview", (event) => event.preventDefault());
  contents.setWindowOpenHandler(() => ({ action: "deny" }));

  const { session } = contents;
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  session.on("will-download", (event) => event.preventDefault());
  session.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: !isOwnUrl(url) }));
  // The spell checker would download dictionaries.
  session.setSpellCheckerLanguages([]);
}

export function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: "Plugseal",
    width: 1280,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#131417" : "#ffffff",
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Chromium would keep the compiled script only from the third launch on.
      v8CacheOptions: "bypassHeatCheck",
    },
  });
  confine(window.webContents);
  void window.loadURL(PAGE_URL);
  return window;
}
