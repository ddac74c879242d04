import { expectedFailure } from "../base/files/system-error.ts";
import { plugsealHome } from "../base/home.ts";
import {
  currentProject,
  openWorkspace,
  personalWorkspace,
  type Workspace,
  workspaceInfo,
} from "../base/workspace.ts";
import { INSTALLATION_ROOT, IS_PACKAGED } from "../installation.ts";

export { openWorkspace, personalWorkspace, type Workspace, workspaceInfo };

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

export function existingWorkspaces(roots: string[]): Workspace[] {
  return roots.flatMap((root) => {
    try {
      return [openWorkspace(root)];
    } catch (error) {
      expectedFailure(error);
      return [];
    }
  });
}
