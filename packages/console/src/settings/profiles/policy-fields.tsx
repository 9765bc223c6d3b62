import { type Decision, ToolKindSchema } from '@harness-runtime/protocol';
import { Button, Grid, IconButton, TextField } from '@radix-ui/themes';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Field, Picker } from '../parts/form.tsx';
import { Section } from '../parts/section.tsx';
import type { DraftProps, Rule } from './draft.ts';

export const DECISIONS: Record<Decision, string> = { ask: 'Ask', allow: 'Allow', deny: 'Deny' };

const DECISION_OPTIONS = Object.entries(DECISIONS) as [Decision, string][];
const KIND_OPTIONS = [
  ['any', 'any kind'],
  ...ToolKindSchema.options.map((kind) => [kind, kind] as const),
] as const;

export function PolicyFields({ draft: { decision, rules, waitSeconds }, change }: DraftProps): ReactNode {
  const edit = (key: number, part: Partial<Rule>): void =>
    change({ rules: rules.map((rule) => (rule.key === key ? { ...rule, ...part } : rule)) });
  const add = (): void =>
    change({ rules: [...rules, { key: (rules.at(-1)?.key ?? 0) + 1, kind: 'execute', decision: 'ask' }] });
  return (
    <Section
      level="h3"
      title="Policy"
      about="Among the rules that match a tool call, deny beats ask and ask beats allow. Reads inside the workspace are allowed unless a rule says otherwise."
      actions={
        <Button type="button" variant="soft" color="gray" onClick={add}>
          Add rule
        </Button>
      }
    >
      {rules.map(({ key, kind, match = '', decision: own }, index) => (
        <div key={key} className="settings-rule">
          <Picker
            aria-label={`Decision of rule ${index + 1}`}
            value={own}
            options={DECISION_OPTIONS}
            onChange={(next) => edit(key, { decision: next })}
          />
          <Picker
            aria-label={`Kind of rule ${index + 1}`}
            value={kind ?? 'any'}
            options={KIND_OPTIONS}
            onChange={(next) => edit(key, { kind: next === 'any' ? undefined : next })}
          />
          <TextField.Root
            aria-label={`Pattern of rule ${index + 1}`}
            placeholder="Every call, or a glob such as npm test*"
            spellCheck={false}
            value={match}
            onChange={({ target }) => edit(key, { match: target.value || undefined })}
          />
          <IconButton
            type="button"
            variant="soft"
            color="gray"
            aria-label={`Remove rule ${index + 1}`}
            onClick={() => change({ rules: rules.filter((rule) => rule.key !== key) })}
          >
            <X size={16} />
          </IconButton>
        </div>
      ))}
      <Grid columns={{ initial: '1', sm: '2' }} gap="4">
        <Field label="When no rule matches">
          {(control) => (
            <Picker
              {...control}
              value={decision}
              options={DECISION_OPTIONS}
              onChange={(next) => change({ decision: next })}
            />
          )}
        </Field>
        <Field label="Seconds to wait for an answer">
          {(control) => (
            <TextField.Root
              {...control}
              type="number"
              min="0.001"
              step="any"
              placeholder="No limit"
              value={waitSeconds}
              onChange={({ target }) => change({ waitSeconds: target.value })}
            />
          )}
        </Field>
      </Grid>
    </Section>
  );
}
