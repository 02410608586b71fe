import { useEffect, useEffectEvent } from "react";

import { Store } from "../ui/store";

export interface Binding {
  /** As shown in the help, such as "1", "Ctrl+Z" or "Shift+→". Ctrl is ⌘ on a Mac. */
  keys: string[];
  does: string;
  run: (key: string) => void;
  /** Whether holding the key repeats it. An answer must not. */
  repeats?: boolean;
}

export interface KeyGroup {
  title: string;
  bindings: () => Binding[];
}

/** The keys of everything on screen. The help lists these, so it cannot go out of date. */
export const activeKeys = new Store<KeyGroup[]>([]);

const NAMES: Record<string, string> = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

function keyName(event: KeyboardEvent): string {
  // By position, because some layouts need Shift for digits.
  const digit = /^Digit([0-3])$/.exec(event.code)?.[1];
  const key = digit ?? NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  const shifted = event.shiftKey && /^([A-Z]|[←→↑↓])/.test(key);
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shifted ? "Shift+" : ""}${key}`;
}

function belongsToTarget(key: string, target: Element): boolean {
  const typing = "input:not([type=checkbox]), textarea, select, [role=menu]";
  // A dialog keeps the screen's keys out unless it holds a `data-keys` element.
  if (target.closest(`${typing}, [role=dialog]:not(:has([data-keys]))`)) return true;
  return (key === "Enter" || key === "Space") && target.closest("button, a, input, video") !== null;
}

export function useKeys(title: string, bindings: Binding[]): void {
  const current = useEffectEvent(() => bindings);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // Autofill sends key events with no key.
      if (event.defaultPrevented || !event.key) return;
      const key = keyName(event);
      const binding = current().find((candidate) => candidate.keys.includes(key));
      if (!binding || belongsToTarget(key, event.target as Element)) return;
      event.preventDefault();
      if (binding.repeats || !event.repeat) binding.run(key);
    }
    const group = { title, bindings: () => current() };
    activeKeys.set([...activeKeys.state, group]);
    window.addEventListener("keydown", onKeyDown);
    return () => {
      activeKeys.set(activeKeys.state.filter((other) => other !== group));
      window.removeEventListener("keydown", onKeyDown);
    };
  }, [title]);
}
