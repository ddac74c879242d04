import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Addition, applyAddition, planAddition } from "../../engine/api/add.ts";
import { isScript } from "../../engine/formats/node-package.ts";
import type { Package } from "../../engine/formats/package.ts";
import { IMPORTABLE } from "../../engine/sources/shelves.ts";
import { readSpec, type Spec } from "../../engine/state/codework-settings/spec.ts";
import { journalRefusals } from "../../engine/state/journal/journal.ts";
import type { Consent } from "../../engine/trust/approve.ts";
import { assertPinNotRequired } from "../../engine/trust/policy/import-pin.ts";
import { canAsk } from "../ask.ts";
import { askConsent, pinnedConsent, pinRequired } from "../consent.ts";
import { suggestion, usage, workspaceOf } from "../invocation.ts";
import { aftermathLines, trashLines } from "../output/activation-text.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import {
  type InstallOptions,
  install,
  installOpened,
  onlyReviews,
  openToInstall,
} from "./install.ts";
import { reviewReport } from "./review.ts";

const NOT_FOR_AN_ENTRY = ["acceptCommand", "as", "entry", "ref", "version"] as const;

/** Undefined for a source that no entry can name, such as an archive or a bundled extension. */
function specOf(text: string): Spec | undefined {
  const isPath = existsSync(text);
  if (!isPath && IMPORTABLE.has(text)) {
    return undefined;
  }
  const spec = readSpec(isPath ? resolve(text) : text.replace(/^npm:/, ""), process.cwd());
  const isOtherFile = isPath && !isScript(text) && !statSync(text).isDirectory();
  return spec.type === "unsupported" || isOtherFile ? undefined : spec;
}

function sourceOf({ type, text, identity }: Spec): string {
  return type === "npm" ? `npm:${text}` : identity;
}

function consentTo({ shown }: Addition, text: string, options: InstallOptions): Promise<Consent> {
  if (options.accept !== undefined) {
    return Promise.resolve(pinnedConsent(options.accept, options));
  }
  assertPinNotRequired(shown.current, "install", text);
  if (!canAsk(options)) {
    throw pinRequired(`\`${suggestion(options, "add", text, "--json")}\``);
  }
  return askConsent(shown, options);
}

async function addModule(
  text: string,
  spec: Spec,
  opened: Package,
  options: InstallOptions,
): Promise<Report> {
  if (NOT_FOR_AN_ENTRY.some((flag) => options[flag] !== undefined)) {
    throw usage(
      "An entry of the settings cannot say what that flag does.",
      "Put a version or ref in the source, as name@1.2.0 or owner/repo#v1, or use install.",
    );
  }
  const workspace = workspaceOf(options);
  const addition = await planAddition(workspace, spec, opened, options.force ?? false);
  if (onlyReviews(options)) {
    return reviewReport(addition.shown, options, []);
  }
  const consent = await consentTo(addition, text, options);
  const { extension, trash } = await applyAddition(workspace, addition, consent);
  const { spec: entry, file } = addition.module;
  return {
    json: { extensions: [extension], trash, declared: { spec: entry.text, file: file.path } },
    lines: () => [
      [styled("green", "Added and enabled"), ` ${extension.id} in ${workspace.name}.`],
      `It is declared as ${entry.text} in ${file.path}.`,
      ...trashLines(trash),
      ...aftermathLines(extension, options),
    ],
  };
}

/** Installs, and declares what CodeWork's settings can name. Any other format is only installed. */
export function add(text: string, given: InstallOptions & { g?: boolean }): Promise<Report> {
  if (given.g && given.workspace !== undefined) {
    throw usage("-g and --workspace name two workspaces.", "Give one of them.");
  }
  const options = given.g ? { ...given, global: true } : given;
  const spec = specOf(text);
  if (spec === undefined) {
    return install(IMPORTABLE.has(text) && !existsSync(text) ? `bundled:${text}` : text, options);
  }
  const attempt = async (): Promise<Report> => {
    const opened = await openToInstall(sourceOf(spec), options);
    return opened.extension.program?.type === "module"
      ? addModule(text, spec, opened, options)
      : installOpened(spec.type === "npm" ? sourceOf(spec) : text, opened, options);
  };
  return onlyReviews(options)
    ? attempt()
    : journalRefusals(workspaceOf(options), "install", attempt);
}
