import { dirname } from "node:path";
import { type BrowserWindow, dialog, type OpenDialogOptions } from "electron";
import type { Failure } from "../../shared/failure.ts";
import type { Question } from "../engine/api/question.ts";
import { questionText } from "./question-text.ts";

const CANCEL = 0;
const YES = 1;

let lastImportFolder: string | undefined;
let lastQuestion: Promise<unknown> = Promise.resolve();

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

const SCRIPT_ENDINGS = ["js", "mjs", "cjs", "ts", "mts", "cts"];

// A filter matches only the last ending of a name, and on Linux in one letter case.
const IMPORTED_ENDINGS = ["md", "json", "toml", "zip", "gz", "tgz", ...SCRIPT_ENDINGS];

const IMPORT_DIALOGS: Record<"file" | "folder", OpenDialogOptions> = {
  file: {
    title: "Import a SKILL.md, a plugin's manifest or script, or an archive",
    properties: ["openFile"],
    filters: [
      {
        name: "Manifests, scripts and archives",
        extensions: IMPORTED_ENDINGS.flatMap((ending) => [ending, ending.toUpperCase()]),
      },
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

export function pickParent(window: BrowserWindow, current: string): Promise<string | undefined> {
  return pick(window, {
    title: "Choose the folder to create it in",
    buttonLabel: "Create here",
    defaultPath: current,
    properties: ["openDirectory", "createDirectory"],
  });
}

export function pickPackage(window: BrowserWindow, current: string): Promise<string | undefined> {
  return pick(window, {
    title: "Choose the skill or plugin to pack",
    defaultPath: current,
    properties: ["openDirectory"],
  });
}

export async function pickArchive(
  window: BrowserWindow,
  folder: string,
): Promise<string | undefined> {
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    title: "Save the archive",
    defaultPath: `${folder}.tar.gz`,
    properties: ["createDirectory", "showOverwriteConfirmation"],
  });
  return canceled ? undefined : filePath;
}

async function raise(
  window: BrowserWindow,
  question: Question,
  signal?: AbortSignal,
): Promise<boolean> {
  if (signal?.aborted) {
    return false;
  }
  if (question.action === "agent-call") {
    window.show();
  }
  const { yes, ...text } = questionText(question);
  const { response } = await dialog.showMessageBox(window, {
    ...text,
    title: "Plugseal",
    buttons: ["Cancel", yes],
    defaultId: CANCEL,
    cancelId: CANCEL,
    noLink: true,
    signal,
  });
  return response === YES;
}

/**
 * The final yes. Enter, Escape and closing the dialog all mean no. Questions wait their turn, so
 * that none opens over another and takes its click.
 */
export function confirm(
  window: BrowserWindow,
  question: Question,
  signal?: AbortSignal,
): Promise<boolean> {
  const answer = lastQuestion.then(() => raise(window, question, signal));
  lastQuestion = answer.catch(() => undefined);
  return answer;
}

export async function showFailure(window: BrowserWindow, failure: Failure): Promise<void> {
  const { message, hint: detail } = failure;
  await dialog.showMessageBox(window, { type: "warning", title: "Plugseal", message, detail });
}
