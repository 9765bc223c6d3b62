import { IconButton, Theme } from '@radix-ui/themes';
import { Moon, Sun } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useSyncExternalStore } from 'react';

type Appearance = 'light' | 'dark';

const STORAGE_KEY = 'harness.appearance';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function systemAppearance(): Appearance {
  return systemIsDark.matches ? 'dark' : 'light';
}

function subscribe(onChange: () => void): () => void {
  const stop = new AbortController();
  systemIsDark.addEventListener('change', onChange, stop);
  addEventListener('storage', onChange, stop);
  return () => stop.abort();
}

function useAppearance(): Appearance {
  return useSyncExternalStore(subscribe, () => {
    const chosen = localStorage.getItem(STORAGE_KEY);
    return chosen === 'light' || chosen === 'dark' ? chosen : systemAppearance();
  });
}

export function Themed({ children }: { children: ReactNode }): ReactNode {
  const appearance = useAppearance();
  useLayoutEffect(() => {
    document.documentElement.className = appearance;
    document.documentElement.style.colorScheme = appearance;
  }, [appearance]);
  return (
    <Theme appearance={appearance} accentColor="indigo" grayColor="slate" panelBackground="solid">
      {children}
    </Theme>
  );
}

/** Switching back to what the system has follows the system again. */
export function ThemeSwitch(): ReactNode {
  const other = useAppearance() === 'dark' ? 'light' : 'dark';
  const label = `Switch to the ${other} theme`;
  function choose(): void {
    if (other === systemAppearance()) localStorage.removeItem(STORAGE_KEY);
    else localStorage.setItem(STORAGE_KEY, other);
    dispatchEvent(new Event('storage'));
  }
  return (
    <IconButton variant="ghost" color="gray" aria-label={label} title={label} onClick={choose}>
      {other === 'dark' ? <Moon size={16} /> : <Sun size={16} />}
    </IconButton>
  );
}
