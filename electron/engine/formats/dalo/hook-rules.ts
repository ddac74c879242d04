import type { HookEffect } from "../../../../shared/local-tool.ts";
import { type Fault, notAllowed } from "../../base/config/fault.ts";
import { type JsonPath, quoteName } from "../../base/config/problem.ts";
import { EVENTS, FIELDS } from "./events.ts";
import type { DaloManifest, ManifestHook, ManifestTool } from "./manifest-schema.ts";
import { KEBAB, nameFaults, repeatFaults } from "./names.ts";

const MAX_TOOL_NAME_BYTES = 512;

const POLICIES: Record<HookEffect, ManifestHook["failure_policy"][]> = {
  observe: ["report"],
  replace_output: ["report"],
  add_context: ["report", "fail_open"],
  allow_deny: ["report", "fail_open", "fail_closed"],
  rewrite_input: ["report", "fail_open", "fail_closed"],
  continue_workflow: ["report", "fail_open", "fail_closed"],
};

function* eventFaults(hook: ManifestHook, path: JsonPath): Iterable<Fault> {
  const { subject, phase, effect, failure_policy: policy } = hook;
  const event = EVENTS.get(`${subject}/${phase}`);
  if (event === undefined) {
    const message = `There is no event ${subject}/${phase}.`;
    const fix = `Use the subject and phase of one of ${[...EVENTS.keys()].join(", ")}.`;
    yield { path: [...path, "phase"], message, fix };
  } else if (effect !== "observe" && !event.effects.includes(effect)) {
    const { fix } = notAllowed(effect, ["observe", ...event.effects]);
    const message = `A hook on ${subject}/${phase} cannot have the effect ${effect}.`;
    yield { path: [...path, "effect"], message, fix };
  }
  if (!POLICIES[effect].includes(policy)) {
    const { fix } = notAllowed(policy, POLICIES[effect]);
    const message = `The effect ${effect} cannot have the policy ${policy}.`;
    yield { path: [...path, "failure_policy"], message, fix };
  }
}

function* fallbackFaults({ requirement, fallback }: ManifestHook, hook: JsonPath): Iterable<Fault> {
  const path = [...hook, "fallback"];
  if (requirement === "optional" && fallback === undefined) {
    yield { path, message: "An optional hook needs a fallback.", fix: 'Add fallback = "omit".' };
  } else if (requirement === "required" && fallback !== undefined) {
    const fix = "Remove it, or make the hook optional.";
    yield { path, message: "A required hook cannot have a fallback.", fix };
  }
}

function* matcherFaults({ subject, matcher }: ManifestHook, hook: JsonPath): Iterable<Fault> {
  const path = [...hook, "matcher", "tool_names"];
  const names = matcher?.tool_names ?? [];
  if (names.length > 0 && subject !== "tool_call") {
    yield { path, message: "Only a tool_call hook can match tools.", fix: "Remove the matcher." };
  }
  for (const [index, name] of names.entries()) {
    if (name === "" || Buffer.byteLength(name) > MAX_TOOL_NAME_BYTES) {
      const message = `A tool's name has 1 to ${MAX_TOOL_NAME_BYTES} bytes.`;
      yield { path: [...path, index], message, fix: "Give its exact name, such as Bash." };
    }
  }
  yield* repeatFaults(names, (index) => [...path, index]);
}

function* bindingFaults(hook: ManifestHook, tool: ManifestTool, at: JsonPath): Iterable<Fault> {
  const { subject, bindings = [] } = hook;
  const { inputs = [] } = tool;
  const path = [...at, "bindings"];
  const types = new Map(inputs.map(({ name, type }) => [name, type]));
  const offered = new Map([...FIELDS].filter(([, { subjects }]) => subjects.includes(subject)));
  for (const [index, { input, field }] of bindings.entries()) {
    const wanted = types.get(input);
    const given = offered.get(field)?.type;
    if (wanted === undefined) {
      const message = `The tool has no input ${quoteName(input)}.`;
      yield { path: [...path, index, "input"], message, fix: "Name one that it declares." };
    } else if (given === undefined) {
      const message = `A ${subject} event has no field ${quoteName(field)}.`;
      const { fix } = notAllowed(field, [...offered.keys()]);
      yield { path: [...path, index, "field"], message, fix };
    } else if (given !== wanted) {
      const message = `The field has the type ${given}, and the input the type ${wanted}.`;
      yield { path: [...path, index, "field"], message, fix: "Bind a field of the input's type." };
    }
  }

  const bound = bindings.map(({ input }) => input);
  yield* repeatFaults(bound, (index) => [...path, index, "input"]);
  const unbound = inputs.find(({ name, required = true }) => required && !bound.includes(name));
  if (unbound !== undefined) {
    const message = `The required input ${quoteName(unbound.name)} is not bound.`;
    yield { path, message, fix: "Bind it to a field of the event, or make it optional." };
  }
}

export function* hookFaults({ tool = [], hook: hooks = [] }: DaloManifest): Iterable<Fault> {
  const tools = new Map(tool.map((each) => [each.id, each]));
  for (const [index, hook] of hooks.entries()) {
    const path = ["hook", index];
    yield* nameFaults([...path, "id"], hook.id, KEBAB);
    yield* eventFaults(hook, path);
    yield* fallbackFaults(hook, path);
    yield* matcherFaults(hook, path);
    const handler = tools.get(hook.tool);
    if (handler === undefined) {
      const message = `The plugin has no tool ${quoteName(hook.tool)}.`;
      yield { path: [...path, "tool"], message, fix: "Give the id of one of its own tools." };
    } else {
      yield* bindingFaults(hook, handler, path);
    }
  }
  const ids = hooks.map(({ id }) => id);
  yield* repeatFaults(ids, (index) => ["hook", index, "id"]);
}
