import type { Skill } from '@harness-runtime/sdk';
import { Button, TextArea } from '@radix-ui/themes';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { ErrorState } from '../../shared/index.ts';
import { Confirm } from '../parts/confirm.tsx';
import { Field, Form, Modal } from '../parts/form.tsx';
import { Row, Section } from '../parts/section.tsx';
import type { DraftProps } from './draft.ts';
import { SKILL_TEMPLATE, skillOfFolder, skillOfText } from './skill-files.ts';

export function SkillFields({ draft: { skills }, change }: DraftProps): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [isWriting, setWriting] = useState(false);
  const [text, setText] = useState(SKILL_TEMPLATE);
  function add(skill: Skill): void {
    if (skills.some(({ name }) => name === skill.name))
      throw new Error(`There is a skill ${skill.name} already. To replace it, remove it first.`);
    change({ skills: [...skills, skill] });
  }
  const upload = useMutation({ mutationFn: async (files: File[]) => add(await skillOfFolder(files)) });
  function addWritten(): void {
    add(skillOfText(text));
    upload.reset();
    setText(SKILL_TEMPLATE);
    setWriting(false);
  }

  return (
    <Section
      level="h3"
      title="Skills"
      about="Folders of instructions and files that the agent opens when it needs them."
      actions={
        <>
          <Button
            type="button"
            variant="soft"
            color="gray"
            loading={upload.isPending}
            onClick={() => picker.current?.click()}
          >
            Upload folder
          </Button>
          <Button type="button" variant="soft" color="gray" onClick={() => setWriting(true)}>
            Write a skill
          </Button>
        </>
      }
    >
      <input
        ref={picker}
        hidden
        type="file"
        aria-label="Skill folder"
        {...{ webkitdirectory: '' }}
        onChange={({ target }) => {
          if (target.files?.length) upload.mutate([...target.files]);
          target.value = '';
        }}
      />
      {upload.error && <ErrorState error={upload.error} />}
      {skills.map(({ name, files }) => (
        <Row
          key={name}
          title={name}
          detail={
            files
              ? `${files.length === 1 ? '1 file' : `${files.length} files`}, not saved yet`
              : 'Saved. Its files are kept as they are.'
          }
          actions={
            <Confirm
              verb="Remove"
              what={name}
              consequence="Its files are erased when you save the profile."
              onConfirm={() => change({ skills: skills.filter((skill) => skill.name !== name) })}
            />
          }
        />
      ))}
      {isWriting && (
        <Modal
          title="Write a skill"
          description="Keep a copy: the server never shows a saved skill's text again."
          onClose={() => setWriting(false)}
        >
          <Form onSubmit={addWritten} onCancel={() => setWriting(false)} action="Add">
            <Field label="SKILL.md">
              {(control) => (
                <TextArea
                  {...control}
                  className="settings-mono"
                  rows={14}
                  value={text}
                  onChange={({ target }) => setText(target.value)}
                />
              )}
            </Field>
          </Form>
        </Modal>
      )}
    </Section>
  );
}
