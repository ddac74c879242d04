import type { SettingState } from "../../../shared/program.ts";
import { changeSetting, listSettings } from "../../engine/api/settings.ts";
import { type GlobalOptions, workspaceOf } from "../invocation.ts";
import { columns, shortened } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";

function valueCell(setting: SettingState): Span {
  if (setting.value !== undefined) {
    return shortened(JSON.stringify(setting.value), 40);
  }
  const fallback = setting.default === undefined ? undefined : JSON.stringify(setting.default);
  return styled("dim", fallback === undefined ? "unset" : `${shortened(fallback, 30)} (default)`);
}

function cellsOf(setting: SettingState): Span[] {
  const { key, type, description, fault } = setting;
  const remark = fault === undefined ? shortened(description, 60) : styled("yellow", fault);
  return [key, type, valueCell(setting), remark];
}

function reportOf(name: string, settings: SettingState[]): Report {
  return {
    json: { settings },
    lines: () =>
      settings.length > 0 ? columns(settings.map(cellsOf)) : [`${name} has no settings.`],
  };
}

export async function list(name: string, options: GlobalOptions): Promise<Report> {
  return reportOf(name, await listSettings(workspaceOf(options), name));
}

export async function set(
  name: string,
  key: string,
  value: string,
  options: GlobalOptions,
): Promise<Report> {
  return reportOf(name, await changeSetting(workspaceOf(options), name, key, value));
}

export async function reset(name: string, key: string, options: GlobalOptions): Promise<Report> {
  return reportOf(name, await changeSetting(workspaceOf(options), name, key, undefined));
}
