import { Button, Select, TextField } from '@radix-ui/themes';
import { X } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { isReady, type Targets } from '../shared/use-targets.ts';
import { type Choice, idOf, isProfile, retarget } from './choice.ts';

const POLICIES = { ask: 'Ask first', allow: 'Allow all', deny: 'Read only', profile: 'Profile’s policy' };
/** No id has a space. */
const DEFAULT_ENDPOINT = 'Default endpoint';

interface ChoiceFieldsProps {
  choice: Choice;
  targets: Targets | undefined;
  onChange(choice: Choice): void;
}

export function ChoiceFields({ choice, targets, onChange }: ChoiceFieldsProps): ReactNode {
  const modelsId = useId();
  const { providers = [], profiles = [], endpoints = [] } = targets ?? {};
  const id = idOf(choice.target);
  const usesProfile = isProfile(choice.target);
  const profile = usesProfile ? profiles.find((each) => each.id === id) : undefined;
  const provider = usesProfile ? undefined : providers.find((each) => each.id === id);
  const groups = {
    Harnesses: providers.filter(isReady).map((each) => [`provider:${each.id}`, each.name] as const),
    Profiles: profiles.map((each) => [`profile:${each.id}`, each.name ?? each.id] as const),
    'Not ready': providers
      .filter((each) => !isReady(each))
      .map((each) => [`provider:${each.id}`, each.name] as const),
  };

  return (
    <>
      <Select.Root
        value={choice.target}
        disabled={!targets}
        onValueChange={(target) => target && onChange(retarget(choice, target))}
      >
        <Select.Trigger
          aria-label="Harness"
          variant="soft"
          color="gray"
          placeholder="Harness"
          className="target"
        >
          {profile?.name ?? provider?.name ?? id}
        </Select.Trigger>
        <Select.Content position="popper">
          {Object.entries(groups)
            .filter(([, items]) => items.length > 0)
            .map(([label, items]) => (
              <Select.Group key={label}>
                <Select.Label>{label}</Select.Label>
                {items.map(([value, name]) => (
                  <Select.Item key={value} value={value}>
                    {name}
                  </Select.Item>
                ))}
              </Select.Group>
            ))}
        </Select.Content>
      </Select.Root>
      {!usesProfile && (choice.endpoint || endpoints.length > 1) && (
        <Select.Root
          value={choice.endpoint ?? DEFAULT_ENDPOINT}
          onValueChange={(picked) =>
            picked &&
            onChange({ ...choice, model: '', endpoint: picked === DEFAULT_ENDPOINT ? undefined : picked })
          }
        >
          <Select.Trigger aria-label="Endpoint" variant="soft" color="gray" className="target" />
          <Select.Content position="popper">
            {[...new Set([DEFAULT_ENDPOINT, ...endpoints, choice.endpoint ?? DEFAULT_ENDPOINT])].map(
              (each) => (
                <Select.Item key={each} value={each}>
                  {each}
                </Select.Item>
              ),
            )}
          </Select.Content>
        </Select.Root>
      )}
      <TextField.Root
        className="model"
        aria-label="Model"
        placeholder={profile?.config.model ?? 'Default model'}
        variant="soft"
        color="gray"
        list={modelsId}
        maxLength={256}
        disabled={usesProfile}
        value={usesProfile ? '' : choice.model}
        onChange={({ target }) => onChange({ ...choice, model: target.value })}
      />
      <datalist id={modelsId}>
        {provider?.models.map((model) => (
          <option key={model.id} value={model.id} label={model.name} />
        ))}
      </datalist>
      <Select.Root
        value={choice.policy}
        onValueChange={(policy) => policy && onChange({ ...choice, policy: policy as Choice['policy'] })}
      >
        <Select.Trigger
          aria-label="Policy"
          variant="soft"
          color={choice.policy === 'allow' ? 'amber' : 'gray'}
        />
        <Select.Content position="popper">
          {Object.entries(POLICIES)
            .filter(([value]) => usesProfile || value !== 'profile')
            .map(([value, label]) => (
              <Select.Item key={value} value={value}>
                {label}
              </Select.Item>
            ))}
        </Select.Content>
      </Select.Root>
      {choice.mode === 'plan' && profile?.config.mode !== 'plan' && (
        <Button
          type="button"
          variant="soft"
          color="gray"
          aria-label="Leave plan mode"
          onClick={() => onChange({ ...choice, mode: undefined })}
        >
          Plan mode <X size={12} />
        </Button>
      )}
    </>
  );
}
