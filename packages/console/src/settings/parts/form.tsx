import { Button, Checkbox, Dialog, Flex, Select, Text } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { ErrorState } from '../../shared/index.ts';

export interface TextBinding {
  value: string;
  onChange(event: { target: { value: string } }): void;
  spellCheck?: boolean;
  autoComplete?: string;
}

interface FormProps {
  /** What it throws is shown, and the fields keep their text. */
  onSubmit(): unknown;
  onCancel?: (() => void) | undefined;
  action: string;
  children: ReactNode;
}

export function Form({ onSubmit, onCancel, action, children }: FormProps): ReactNode {
  const submit = useMutation({ mutationFn: async () => void (await onSubmit()), gcTime: 0 });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React carries it out of a dialog, to the form that opened the dialog.
        event.stopPropagation();
        if (!submit.isPending) submit.mutate();
      }}
    >
      <Flex direction="column" gap="4">
        {children}
        {submit.error && <ErrorState error={submit.error} />}
        <Flex gap="3" justify="end">
          {onCancel && (
            <Button type="button" variant="soft" color="gray" onClick={onCancel}>
              Cancel
            </Button>
          )}
          <Button type="submit" loading={submit.isPending}>
            {action}
          </Button>
        </Flex>
      </Flex>
    </form>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children(control: { id: string; 'aria-describedby': string | undefined }): ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <Flex direction="column" gap="1" minWidth="0">
      <Text as="label" htmlFor={id} size="2" weight="medium">
        {label}
      </Text>
      {children({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <Text id={`${id}-hint`} size="1" color="gray">
          {hint}
        </Text>
      )}
    </Flex>
  );
}

interface PickerProps<Value extends string> extends Omit<Select.TriggerProps, 'onChange' | 'value'> {
  value: Value;
  options: readonly (readonly [value: Value, label: string])[];
  onChange(value: NoInfer<Value>): void;
}

export function Picker<Value extends string>({
  value,
  options,
  onChange,
  ...trigger
}: PickerProps<Value>): ReactNode {
  return (
    <Select.Root value={value} onValueChange={(next) => next && onChange(next as Value)}>
      <Select.Trigger {...trigger} />
      <Select.Content position="popper">
        {options.map(([each, label]) => (
          <Select.Item key={each} value={each}>
            {label}
          </Select.Item>
        ))}
      </Select.Content>
    </Select.Root>
  );
}

interface TickProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Tick({ label, checked, onChange }: TickProps): ReactNode {
  return (
    <Text as="label" size="2">
      <Flex as="span" gap="2">
        <Checkbox checked={checked} onCheckedChange={(next) => onChange(next === true)} />
        {label}
      </Flex>
    </Text>
  );
}

interface ModalProps {
  title: string;
  description: string;
  /** Without it, Escape does not close the dialog. A stray click never does. */
  onClose?: (() => void) | undefined;
  children: ReactNode;
}

export function Modal({ title, description, onClose, children }: ModalProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Dialog.Root open onOpenChange={() => onClose?.()}>
      <Dialog.Content
        className="settings"
        maxWidth="560px"
        onInteractOutside={(event) => event.preventDefault()}
        onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
      >
        <Dialog.Title>{title}</Dialog.Title>
        <Dialog.Description size="2" color="gray" mb="4">
          {description}
        </Dialog.Description>
        {children}
      </Dialog.Content>
    </Dialog.Root>
  );
}
