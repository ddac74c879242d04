import { ArrowUpRight, Plus } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo } from "react";
import type { BuiltInSkill } from "../../shared/discovery.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Installed } from "../../shared/workspace.ts";
import { showBuiltIn, showExtension } from "../state/navigation-store.ts";
import { useCatalogue } from "../state/use-catalogue.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { addToComposer } from "./composer-store.ts";
import { skillLine, taskOf } from "./drafts.ts";
import { skillMatcher } from "./skill-matcher.ts";

type Skill = BuiltInSkill | Installed;

function Suggestion({ skill }: { skill: Skill }): ReactNode {
  const name = revealOnOneLine(skill.name);
  return (
    <li className="suggestion">
      <Button
        variant="quiet"
        size="small"
        icon={Plus}
        label={`Use ${name}`}
        onClick={() => addToComposer(skillLine(skill.id))}
      >
        <span className="truncate">{name}</span>
      </Button>
      <IconButton
        icon={ArrowUpRight}
        label={`Open ${name}`}
        onClick={() => ("kind" in skill ? showExtension(skill) : showBuiltIn(skill.id))}
      />
    </li>
  );
}

interface SuggestionsProps {
  text: string;
  installed: Installed[];
}

export function Suggestions({ text, installed }: SuggestionsProps): ReactNode {
  const catalogue = useCatalogue();
  const match = useMemo(() => {
    const builtIn = catalogue.step === "ready" ? catalogue.value.builtIn : [];
    const enabled = installed.filter(
      ({ kind, status }) => kind === "skill" && status === "enabled",
    );
    return skillMatcher<Skill>([...enabled, ...builtIn]);
  }, [catalogue, installed]);
  const task = useDeferredValue(taskOf(text));
  const matches = useMemo(() => match(task), [match, task]);
  const unused = matches.filter(({ id }) => !text.includes(skillLine(id)));
  if (unused.length === 0) {
    return null;
  }
  return (
    <ul className="suggestions" aria-label="Suggested skills">
      {unused.map((skill) => (
        <Suggestion key={skill.id} skill={skill} />
      ))}
    </ul>
  );
}
