import { Menu, type MenuItemConstructorOptions, nativeTheme } from "electron";
import type { MenuCommand } from "../../shared/ipc-bridge.ts";
import type { Preferences } from "../engine/api/preferences-schema.ts";

type Theme = Preferences["theme"];
type Item = MenuItemConstructorOptions;

export interface MenuActions {
  send(command: MenuCommand): void;
  openProject(): void;
  setTheme(theme: Theme): void;
}

const SEPARATOR: Item = { type: "separator" };
const IS_MAC = process.platform === "darwin";

export function installMenu(actions: MenuActions): void {
  function command(id: MenuCommand, label: string, accelerator?: string): Item {
    return { id, label, accelerator, click: () => actions.send(id) };
  }

  function theme(value: Theme, label: string): Item {
    const checked = nativeTheme.themeSource === value;
    const click = (): void => actions.setTheme(value);
    return { id: `theme-${value}`, label, type: "radio", checked, click };
  }

  const file: Item[] = [
    {
      id: "open-project",
      label: "Open Project…",
      accelerator: "CmdOrCtrl+O",
      click: actions.openProject,
    },
    SEPARATOR,
    command("import-file", "Import File…", "CmdOrCtrl+I"),
    command("import-folder", "Import Folder…", "CmdOrCtrl+Shift+I"),
    command("check-updates", "Check for Updates", "CmdOrCtrl+U"),
    command("verify", "Verify"),
    command("doctor", "Run Doctor"),
    SEPARATOR,
    command("new-package", "New Skill or Plugin…", "CmdOrCtrl+N"),
    command("sign-package", "Sign a Plugin…"),
    command("pack-package", "Pack for Publishing…"),
    SEPARATOR,
    { role: IS_MAC ? "close" : "quit" },
  ];
  const edit: Item[] = [
    { role: "undo" },
    { role: "redo" },
    SEPARATOR,
    { role: "cut" },
    { role: "copy" },
    { role: "paste" },
    { role: "selectAll" },
    SEPARATOR,
    command("find", "Find", "CmdOrCtrl+F"),
  ];
  const view: Item[] = [
    command("show-skills", "Skills", "CmdOrCtrl+1"),
    command("show-plugins", "Plugins", "CmdOrCtrl+2"),
    command("show-agents", "Agents", "CmdOrCtrl+3"),
    command("show-permissions", "Permissions", "CmdOrCtrl+4"),
    command("show-activity", "Activity", "CmdOrCtrl+5"),
    command("show-waiting", "Waiting", "CmdOrCtrl+6"),
    command("toggle-composer", "Composer", "CmdOrCtrl+J"),
    SEPARATOR,
    {
      label: "Appearance",
      submenu: [theme("system", "System"), theme("light", "Light"), theme("dark", "Dark")],
    },
    { role: "resetZoom" },
    { role: "zoomIn" },
    { role: "zoomOut" },
    { role: "togglefullscreen" },
  ];
  const template: Item[] = [
    { label: "&File", submenu: file },
    { label: "&Edit", submenu: edit },
    { label: "&View", submenu: view },
    { role: "windowMenu" },
  ];
  const system: Item[] = IS_MAC ? [{ role: "appMenu" }] : [];
  Menu.setApplicationMenu(Menu.buildFromTemplate([...system, ...template]));
}
