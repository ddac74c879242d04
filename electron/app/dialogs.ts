import { dirname } from "node:path";
import { type BrowserWindow, dialog, type OpenDialogOptions } from "electron";
import type { Failure } from "../../shared/failure.ts";
import type { ApprovalQuestion } from "../engine/session/question.ts";
import { approvalText } from "./approval-text.ts";

const CANCEL = 0;
const YES = 1;

let lastImportFolder: string | undefined;

async function pick(
  window: BrowserWindow,
  options: OpenDialogOptions,
): Promise<string | undefined> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, options);
  return canceled ? undefined : filePaths[0];
}

export function pickProject(window: BrowserWindow, current: string): Promise<string | undefined> {
  return pick(window, {
    title: "Open a project",
    defaultPath: current,
    properties: ["openDirectory", "createDirectory"],
  });
}

const IMPORT_DIALOGS: Record<"file" | "folder", OpenDialogOptions> = {
  file: {
    title: "Import a SKILL.md, plugin.json or zip",
    properties: ["openFile"],
    filters: [
      { name: "Manifests and zips", extensions: ["md", "MD", "json", "JSON", "zip", "ZIP"] },
    ],
  },
  folder: { title: "Import a skill or plugin folder", properties: ["openDirectory"] },
};

export async function pickImport(
  window: BrowserWindow,
  mode: "file" | "folder",
  workspaceRoot: string,
): Promise<string | undefined> {
  const defaultPath = lastImportFolder ?? workspaceRoot;
  const path = await pick(window, { ...IMPORT_DIALOGS[mode], buttonLabel: "Review", defaultPath });
  lastImportFolder = path === undefined ? lastImportFolder : dirname(path);
  return path;
}

/** The final yes. Enter, Escape and closing the dialog all mean no. */
export async function confirmApproval(
  window: BrowserWindow,
  question: ApprovalQuestion,
): Promise<boolean> {
  const { message, detail, yes } = approvalText(question);
  const { response } = await dialog.showMessageBox(window, {
    type: question.keyChange || question.concerns.length > 0 ? "warning" : "question",
    title: "Plugseal",
    message,
    detail,
    buttons: ["Cancel", yes],
    defaultId: CANCEL,
    cancelId: CANCEL,
    noLink: true,
  });
  return response === YES;
}

export async function showFailure(window: BrowserWindow, failure: Failure): Promise<void> {
  const { message, hint: detail } = failure;
  await dialog.showMessageBox(window, { type: "warning", title: "Plugseal", message, detail });
}
