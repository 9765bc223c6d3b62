import type { ActionResponse, Question } from '@harness-runtime/protocol';
import { Button, CheckboxGroup, Flex, RadioGroup, Text, TextField } from '@radix-ui/themes';
import { type ReactNode, useState } from 'react';
import type { ResponseFormProps } from './approval-form.tsx';

interface Draft {
  picked: string[];
  typed: string;
}

const BLANK: Draft = { picked: [], typed: '' };

export function QuestionForm({
  questions,
  busy,
  onRespond,
}: ResponseFormProps & { questions: Question[] }): ReactNode {
  const [drafts, setDrafts] = useState(() => questions.map(() => BLANK));
  const answers = questions.map(({ id, multiSelect }, index) => {
    const { picked, typed } = drafts[index] ?? BLANK;
    const all = typed.trim() ? [...picked, typed] : picked;
    return [id, multiSelect ? all : (all[0] ?? '')] as const;
  });
  return (
    <Flex asChild direction="column" gap="4">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onRespond({ value: Object.fromEntries(answers) });
        }}
      >
        {questions.map((question, index) => (
          <QuestionField
            key={question.id}
            question={question}
            draft={drafts[index] ?? BLANK}
            onChange={(draft) => setDrafts(drafts.with(index, draft))}
          />
        ))}
        <Flex gap="2" justify="end">
          <Button
            type="button"
            variant="soft"
            color="gray"
            disabled={busy}
            onClick={() => onRespond({ approved: false })}
          >
            Decline
          </Button>
          <Button disabled={busy || answers.some(([, answer]) => answer.length === 0)}>Answer</Button>
        </Flex>
      </form>
    </Flex>
  );
}

interface QuestionFieldProps {
  question: Question;
  draft: Draft;
  onChange(draft: Draft): void;
}

function QuestionField({
  question: { text, options = [], multiSelect },
  draft,
  onChange,
}: QuestionFieldProps): ReactNode {
  const Item = multiSelect ? CheckboxGroup.Item : RadioGroup.Item;
  const items = options.map(({ label, description }) => (
    <Item key={label} value={label}>
      {label} {description && <Text color="gray">{description}</Text>}
    </Item>
  ));
  const choices = multiSelect ? (
    <CheckboxGroup.Root
      aria-label={text}
      value={draft.picked}
      onValueChange={(picked) => onChange({ ...draft, picked })}
    >
      {items}
    </CheckboxGroup.Root>
  ) : (
    <RadioGroup.Root
      aria-label={text}
      value={draft.picked[0] ?? ''}
      onValueChange={(label) => onChange({ picked: [label], typed: '' })}
    >
      {items}
    </RadioGroup.Root>
  );
  return (
    <Flex direction="column" gap="2" className="wrap">
      <Text as="p" size="2" weight="medium">
        {text}
      </Text>
      {items.length > 0 && choices}
      <TextField.Root
        aria-label={`Your answer to: ${text}`}
        placeholder={items.length > 0 ? 'Or an answer of your own' : 'Your answer'}
        value={draft.typed}
        onChange={({ target }) => onChange({ picked: multiSelect ? draft.picked : [], typed: target.value })}
      />
    </Flex>
  );
}

export function Answers({
  questions,
  value,
}: {
  questions: Question[];
  value: ActionResponse['value'];
}): ReactNode {
  return questions.map(({ id, text }) => {
    const answer = typeof value === 'object' && !Array.isArray(value) ? value[id] : value;
    return (
      <Text as="p" key={id} size="2" className="wrap">
        {text} <Text weight="bold">{[answer].flat().join(', ')}</Text>
      </Text>
    );
  });
}
