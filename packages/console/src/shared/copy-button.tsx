import { Button, IconButton } from '@radix-ui/themes';
import { Check, Copy, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';

interface CopyButtonProps {
  text: string;
  /** Its name for a screen reader, where it shows only an icon. */
  label?: string;
  children?: ReactNode;
}

const ICONS = { idle: Copy, copied: Check, failed: X };
const OUTCOMES = {
  idle: undefined,
  copied: 'Copied',
  failed: 'Copying needs HTTPS. Select the text instead',
};

export function CopyButton({ text, label = 'Copy', children }: CopyButtonProps): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>('idle');
  useEffect(() => {
    if (state === 'idle') return;
    const timer = setTimeout(() => setState('idle'), 2500);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setState('copied');
    } catch {
      setState('failed');
    }
  }

  const Icon = ICONS[state];
  const look = { type: 'button', size: '1', variant: 'soft', color: 'gray', onClick: copy } as const;
  const name = OUTCOMES[state] ?? label;
  return children || state === 'failed' ? (
    <Button {...look} aria-live="polite">
      <Icon size={14} />
      {OUTCOMES[state] ?? children}
    </Button>
  ) : (
    <IconButton {...look} aria-label={name} title={name}>
      <Icon size={14} />
    </IconButton>
  );
}
