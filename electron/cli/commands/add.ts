import { propose } from "../../engine/api/decide.ts";
import { onlyReviews } from "../consent.ts";
import { usage } from "../invocation.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";
import { type InstallOptions, reviewCommand, settle } from "./install.ts";

const NOT_FOR_AN_ENTRY = ["acceptCommand", "as", "entry", "ref", "version"] as const;

export async function add(text: string, given: InstallOptions & { g?: boolean }): Promise<Report> {
  if (given.g && given.workspace !== undefined) {
    throw usage("-g and --workspace name two workspaces.", "Give one of them.");
  }
  const options = given.g ? { ...given, global: true } : given;
  const context = contextOf(options, onlyReviews(options));
  const proposal = await propose(context, "add", { ...options, source: text });
  if (!proposal.declares) {
    return settle(proposal, options, reviewCommand(proposal, options));
  }
  if (NOT_FOR_AN_ENTRY.some((flag) => options[flag] !== undefined)) {
    throw usage(
      "An entry of the settings cannot say what that flag does.",
      "Put a version or ref in the source, as name@1.2.0 or owner/repo#v1, or use install.",
    );
  }
  return settle(proposal, options, ["add", text, "--json"]);
}
