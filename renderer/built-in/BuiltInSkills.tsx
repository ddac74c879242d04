import { SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { BuiltInSkill } from "../../shared/discovery.ts";
import { showBuiltIn, useNavigation } from "../state/navigation-store.ts";
import { useCatalogue } from "../state/use-catalogue.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Replied } from "../ui/Replied.tsx";
import { SearchField } from "../ui/SearchField.tsx";
import { VirtualListbox } from "../ui/VirtualListbox.tsx";
import { filterByWords } from "../ui/word-filter.ts";
import { BuiltInDetail } from "./BuiltInDetail.tsx";

const ROW_HEIGHT = 58;

function SkillList({ skills }: { skills: BuiltInSkill[] }): ReactNode {
  const selectedId = useNavigation((navigation) => navigation.builtInId);
  const [query, setQuery] = useState("");
  const visible = filterByWords(skills, query, ({ id, name, description }) => [
    id,
    name,
    description,
  ]);
  const selected = skills.find(({ id }) => id === selectedId) ?? visible[0];
  return (
    <div className="installed">
      <div className="installed-list">
        <search className="list-filters">
          <SearchField label="Search built-in skills" value={query} onChange={setQuery} />
        </search>
        {visible.length > 0 ? (
          <VirtualListbox
            label="Built-in skills"
            items={visible}
            rowHeight={ROW_HEIGHT}
            selectedIndex={visible.findIndex(({ id }) => id === selected?.id)}
            onSelect={({ id }) => showBuiltIn(id)}
          >
            {({ name, description }) => (
              <>
                <div className="extension-row-line">
                  <strong className="truncate">{name}</strong>
                </div>
                <p className="faint truncate">{description}</p>
              </>
            )}
          </VirtualListbox>
        ) : (
          <EmptyState icon={SearchX} title="No skill matches" text="Try other words.">
            <Button onClick={() => setQuery("")}>Clear search</Button>
          </EmptyState>
        )}
      </div>
      <section className="installed-detail" aria-label="Details">
        {selected && <BuiltInDetail key={selected.id} skill={selected} />}
      </section>
    </div>
  );
}

export function BuiltInSkills(): ReactNode {
  const catalogue = useCatalogue();
  return (
    <Replied reply={catalogue} waiting="Reading the built-in skills…">
      {({ builtIn }) => (
        <SkillList skills={builtIn.toSorted((a, b) => a.name.localeCompare(b.name))} />
      )}
    </Replied>
  );
}
