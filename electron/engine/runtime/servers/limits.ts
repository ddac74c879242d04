import { KIB, MIB } from "../../base/snapshot/profile.ts";

/** From starting a server to the end of its list of tools, and for each later listing. */
export const START_MS = 30_000;
/** For all of a server's prompts, resources or templates. Its tools work without them. */
export const TEXT_LIST_MS = 5000;
/** How long a call may be silent, as in Claude Code. Progress starts the time again. */
export const CALL_SILENCE_MS: Record<"local" | "remote", number> = {
  local: 30 * 60_000,
  remote: 5 * 60_000,
};

/** Below the 10 MiB that the official client reads, so that a result can be passed on. */
export const MESSAGE_SIZE: number = 8 * MIB;
export const NESTING_DEPTH = 64;

export const TOOL_COUNT = 500;
/** Of prompts, of resources and of templates, each. */
export const TEXT_COUNT = 2000;
/** Of definitions as indented JSON, which is how a person reads them. */
export const DEFINITION_SIZE: number = 256 * KIB;
export const LIST_SIZE: number = 4 * MIB;

export const LOG_LINES = 200;
export const LOG_LINE_LENGTH = 2000;

/** What a server may send within this time, without answering a call, before it is a flood. */
export const FLOOD_MS = 10_000;
export const FLOOD_SIZE: number = 32 * MIB;
export const FLOOD_LINES = 10_000;

export function sizeInWords(size: number): string {
  return size >= MIB ? `${size / MIB} MiB` : `${size / KIB} KiB`;
}
