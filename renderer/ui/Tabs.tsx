import { Tabs } from "radix-ui";
import {
  type ComponentProps,
  createContext,
  type KeyboardEvent,
  type ReactNode,
  useContext,
} from "react";

type Choice = Pick<ComponentProps<typeof Tabs.Root>, "value" | "onValueChange">;

const Chosen = createContext<Choice>({});

/** Where each key leads, from the tab at `index`. */
const STEPS: Record<string, (index: number) => number> = {
  ArrowLeft: (index) => index - 1,
  ArrowRight: (index) => index + 1,
  Home: () => 0,
  End: () => -1,
};

/**
 * A click or a key chooses a tab, and focus alone never does: it can come back to a tab that the
 * app has since left, as when a dialog closes.
 */
export function TabsRoot(props: ComponentProps<typeof Tabs.Root>): ReactNode {
  return (
    <Chosen value={props}>
      <Tabs.Root {...props} activationMode="manual" />
    </Chosen>
  );
}

export function Tab(props: ComponentProps<typeof Tabs.Trigger>): ReactNode {
  const { value, onValueChange } = useContext(Chosen);

  function step(event: KeyboardEvent<HTMLElement>): void {
    const { key, altKey, ctrlKey, metaKey, shiftKey, currentTarget: tab } = event;
    const move = STEPS[key];
    if (move === undefined || altKey || ctrlKey || metaKey || shiftKey) {
      return;
    }
    const tabs = [...(tab.parentElement?.querySelectorAll<HTMLElement>("[data-tab]") ?? [])];
    const next = tabs.at(move(tabs.indexOf(tab)) % tabs.length);
    if (next?.dataset.tab !== undefined) {
      event.preventDefault();
      next.focus();
      onValueChange?.(next.dataset.tab);
    }
  }

  const tabIndex = props.value === value ? 0 : -1;
  return <Tabs.Trigger {...props} data-tab={props.value} tabIndex={tabIndex} onKeyDown={step} />;
}
