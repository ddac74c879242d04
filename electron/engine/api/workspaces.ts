import { plugsealHome } from "../base/home.ts";
import {
  currentProject,
  openWorkspace,
  personalWorkspace,
  type Workspace,
} from "../base/workspace.ts";
import { INSTALLATION_ROOT, IS_PACKAGED } from "../installation.ts";

export type { Workspace };

/** Personal, the folder that was named, or else the project around the working folder. */
export function chooseWorkspace(personal: boolean, folder?: string): Workspace {
  if (personal) {
    return personalWorkspace();
  }
  return folder === undefined ? currentProject(process.cwd()) : openWorkspace(folder);
}

export interface Installation {
  /** Plugseal's home. */
  home: string;
  /** Its own files. */
  root: string;
  /** Whether this is the desktop build. */
  isPackaged: boolean;
}

export function installation(): Installation {
  return { home: plugsealHome(), root: INSTALLATION_ROOT, isPackaged: IS_PACKAGED };
}
