import { dirname } from "node:path";
import { type BrowserWindow, dialog, type OpenDialogOptions } from "electron";
import type { Failure } from "../../shared/failure.ts";
import { hintText } from "../../shared/hint.ts";
import type { CallAnswer } from "../../shared/runtime.ts";
import { questionText } from "./question-text.ts";
import type { Picked } from "./session/host.ts";
import type { Question } from "./session/question.ts";

const CANCEL = 0;
const YES = 1;
const ALWAYS = 2;

let lastImportFolder: string | undefined;
let lastQuestion: Promise<unknown> = Promise.resolve();

const SCRIPT_ENDINGS = ["js", "mjs", "cjs", "ts", "mts", "cts"];

// A filter matches only the last ending of a name, and on Linux in one letter case.
const IMPORTED_ENDINGS = [
  "md",
  "json",
  "toml",
  "zip",
  "mcpb",
  "dxt",
  "gz",
  "tgz",
  ...SCRIPT_ENDINGS,
];

const OPEN_DIALOGS: Record<Exclude<Picked, "archive">, OpenDialogOptions> = {
  project: { title: "Open a project", properties: ["openDirectory", "createDirectory"] },
  parent: {
    title: "Choose the folder to create it in",
    buttonLabel: "Create here",
    properties: ["openDirectory", "createDirectory"],
  },
  package: { title: "Choose the skill or plugin to pack", properties: ["openDirectory"] },
  unsigned: { title: "Choose the plugin to sign", properties: ["openDirectory"] },
  file: {
    title: "Import a SKILL.md, a plugin's manifest or script, or an archive",
    buttonLabel: "Review",
    properties: ["openFile"],
    filters: [
      {
        name: "Manifests, scripts and archives",
        extensions: IMPORTED_ENDINGS.flatMap((ending) => [ending, ending.toUpperCase()]),
      },
    ],
  },
  folder: {
    title: "Import a skill or plugin folder",
    buttonLabel: "Review",
    properties: ["openDirectory"],
  },
};

/** `start` is where the dialog opens, or for an archive the folder that it is named after. */
export async function pick(
  window: BrowserWindow,
  what: Picked,
  start: string,
): Promise<string | undefined> {
  if (what === "archive") {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title: "Save the archive",
      defaultPath: `${start}.tar.gz`,
      properties: ["createDirectory", "showOverwriteConfirmation"],
    });
    return canceled ? undefined : filePath;
  }
  const isImport = what === "file" || what === "folder";
  const defaultPath = (isImport && lastImportFolder) || start;
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    ...OPEN_DIALOGS[what],
    defaultPath,
  });
  const path = canceled ? undefined : filePaths[0];
  if (isImport && path !== undefined) {
    lastImportFolder = dirname(path);
  }
  return path;
}

async function raise(
  window: BrowserWindow,
  question: Question,
  signal?: AbortSignal,
): Promise<CallAnswer> {
  if (signal?.aborted) {
    return false;
  }
  if (question.action === "agent-call") {
    window.show();
  }
  const { yes, always, ...text } = questionText(question);
  const { response } = await dialog.showMessageBox(window, {
    ...text,
    title: "Plugseal",
    buttons: ["Cancel", yes, ...(always ? [always] : [])],
    defaultId: CANCEL,
    cancelId: CANCEL,
    noLink: true,
    signal,
  });
  return response === ALWAYS ? "always" : response === YES;
}

/**
 * The final yes. Enter, Escape and closing the dialog all mean no. Questions wait their turn, so
 * that none opens over another and takes its click.
 */
export function choose(
  window: BrowserWindow,
  question: Question,
  signal?: AbortSignal,
): Promise<CallAnswer> {
  const answer = lastQuestion.then(() => raise(window, question, signal));
  lastQuestion = answer.catch(() => undefined);
  return answer;
}

export async function confirm(window: BrowserWindow, question: Question): Promise<boolean> {
  return (await choose(window, question)) === true;
}

export async function showFailure(window: BrowserWindow, failure: Failure): Promise<void> {
  const { message } = failure;
  const detail = hintText(failure.hint);
  await dialog.showMessageBox(window, { type: "warning", title: "Plugseal", message, detail });
}
