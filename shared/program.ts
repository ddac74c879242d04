export type WasiCapability = "stdout" | "stderr" | "clocks";

/** A WebAssembly module. It runs in the sandbox, and so is no boundary of its own. */
export interface SandboxedProgram {
  type: "wasm";
  /** A path of the snapshot. */
  entry: string;
  memoryPages: number;
  /** For one call. */
  timeoutMs: number;
  wasi: WasiCapability[];
}

/** A JavaScript module. It runs with the user's rights, behind the `native-code` boundary. */
interface NativeProgram {
  type: "node";
  entry: string;
  timeoutMs: number;
}

/**
 * A JavaScript module that says what it offers only once it runs. All those of a caller share one
 * process, with the user's rights, behind the `native-code` boundary.
 */
export interface ModuleProgram {
  type: "module";
  entry: string;
  timeoutMs: number;
  /** What its setup is given. They are part of what `native-code` approves. */
  options: Record<string, unknown>;
  /** Options that were addressed to an id, which is known only once it runs. They replace `options`. */
  optionsById: Record<string, Record<string, unknown>>;
}

/** Code of a package that Plugseal loads into a child process, and calls function by function. */
export type Program = (SandboxedProgram | NativeProgram | ModuleProgram) & {
  /** Whether a result may carry notifications. */
  mayNotify: boolean;
};

/** Something that a program answers. */
interface Handled {
  name: string;
  /** The export of a WebAssembly module, or the key in a JavaScript module's map. */
  handler: string;
}

export interface CommandArgument {
  name: string;
  description?: string;
  required: boolean;
  default?: string;
  type: string;
}

export interface ProgramCommand extends Handled {
  kind: "program-command";
  description: string;
  aliases: string[];
  usage?: string;
  category?: string;
  /** Left out of lists, though never out of Review. */
  hidden: boolean;
  args: CommandArgument[];
}

export interface ProgramTool extends Handled {
  kind: "program-tool";
  description: string;
  inputSchema: Record<string, unknown>;
}

/** The moments at which Plugseal calls a program's hooks. */
export type HookPoint =
  | "session_start"
  | "session_end"
  | "chat_message"
  | "tool_execute_before"
  | "tool_execute_after"
  | "error_handle";

export interface ProgramHook extends Handled {
  kind: "program-hook";
  /** As the manifest spells it. */
  hookType: string;
  /** Absent for a type that nothing fires. Such a hook has no boundary. */
  point?: HookPoint;
  /** Lower runs first. */
  priority: number;
  /** On the tool's name, case-sensitive, with at most one `*`. */
  pattern?: string;
}

export interface Notification {
  level: "info" | "success" | "warning" | "error";
  message: string;
}

export interface ProgramResult {
  data?: unknown;
  notifications: Notification[];
}

export type SettingType = "string" | "number" | "boolean" | "array" | "object";

/** Something that a user can set for an extension. Never a secret: those are credentials. */
export interface SettingField {
  key: string;
  description: string;
  type: SettingType;
  default?: unknown;
  required: boolean;
  /** Bounds on a number, or on the length of a string or an array. */
  min?: number;
  max?: number;
  pattern?: string;
  choices?: unknown[];
  /** As a whole argument of a server, its list gives one argument for each item. */
  spreads?: boolean;
}

export interface SettingState extends SettingField {
  /** What the user set, if anything. */
  value?: unknown;
  /** Why the value in force cannot be used. */
  fault?: string;
}

/** Built from source, and given a process of its own. A module is neither. */
export type CompiledProgram = Exclude<Program, { type: "module" }>;

/** What a module may use while it runs, whatever its manifest asks. */
export const CEILINGS = {
  memoryPages: 256,
  memories: 1,
  tables: 10,
  tableElements: 10_000,
  instancesPerPlugin: 10,
  fuelPerCall: 10_000_000,
  timeoutMs: 30_000,
  outputBytesPerCall: 1024 * 1024,
} as const;

/** The data itself if it is a string, and otherwise its JSON. */
export function outputText({ data = null }: ProgramResult): string {
  return typeof data === "string" ? data : JSON.stringify(data);
}

export function notificationText({ level, message }: Notification): string {
  return `[${level}] ${message}`;
}
