import { commandLine } from "../../../shared/command-line.ts";
import { DEFAULT_TEMPLATE, TEMPLATES, type Template } from "../../../shared/templates.ts";
import {
  type Scaffolded,
  type ScaffoldRequest,
  scaffold,
} from "../../engine/api/authoring/scaffold.ts";
import { type GlobalOptions, suggestion } from "../invocation.ts";
import { indented, section } from "../output/layout.ts";
import { styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

interface NewOptions extends GlobalOptions, Partial<Omit<ScaffoldRequest, "name">> {
  output?: string;
}

function formatOf({ format, only, advanced, typescript }: NewOptions): Template {
  const kind = only === "plugin" || advanced || typescript ? "plugin" : "skill";
  return format ?? DEFAULT_TEMPLATE[kind];
}

function nextSteps({ id, format, folder, digest }: Scaffolded, options: NewOptions): string[] {
  const trust = options.typescript ? ["--trust-code"] : [];
  const install = suggestion(options, "install", folder, "--accept", digest, ...trust);
  const call = TEMPLATES[format].firstCall;
  return call === undefined ? [install] : [install, suggestion(options, "run", id, ...call)];
}

function buildSteps({ format, folder }: Scaffolded): string[] {
  const steps = [
    ["npm", "install", "--prefix", folder],
    ["plugseal", "build", folder],
  ];
  return TEMPLATES[format].hasProgram ? steps.map((words) => commandLine(words)) : [];
}

export async function create(name: string, options: NewOptions): Promise<Report> {
  const { description, author, advanced, typescript, output = "." } = options;
  const request = { name, format: formatOf(options), description, author, advanced, typescript };
  const made = await scaffold(output, request);
  return {
    json: made,
    lines: () => [
      [styled("green", "Created"), ` ${made.folder}`],
      ...indented(made.files),
      ...section("Try it", nextSteps(made, options)),
      ...section("After you change its source", buildSteps(made)),
    ],
  };
}
