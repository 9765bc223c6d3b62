import type { Execution } from '@harness-runtime/sdk';
import { Button, Flex, IconButton, Text } from '@radix-ui/themes';
import { ArrowUp, Code, Paperclip, X } from 'lucide-react';
import { memo, type ReactNode, useRef, useState } from 'react';
import { CopyAsCode } from '../settings/index.tsx';
import { ErrorState, Exact } from '../shared/index.ts';
import { isReady, type Targets, useTargets } from '../shared/use-targets.ts';
import { type Choice, choiceOf, retarget, settingsOf } from './choice.ts';
import { ChoiceFields } from './choice-fields.tsx';
import { StopButton } from './turn-buttons.tsx';
import { useSend } from './use-send.ts';

const LAST_TARGET = 'harness.target';

interface ComposerProps {
  conversationId?: string;
  /** The turn whose settings a follow-up starts from. */
  previous?: Execution | undefined;
  /** The turn that Stop ends. */
  liveId?: string | undefined;
  onSent?(execution: Execution): void;
}

export const Composer = memo(function Composer(props: ComposerProps): ReactNode {
  const { conversationId, previous, liveId, onSent } = props;
  const targets = useTargets();
  const send = useSend(conversationId);
  const picker = useRef<HTMLInputElement>(null);
  const [text, setText] = useKeptText(`harness.draft.${conversationId ?? 'new'}`);
  const [files, setFiles] = useState<File[]>([]);
  const [chosen, setChosen] = useState<Choice>();
  const choice = chosen ?? (previous ? choiceOf(previous) : firstChoice(targets.data));
  const settings = settingsOf(choice, previous, targets.data?.profiles);
  const canSend = text.trim() !== '' && choice.target !== '' && !send.isPending;
  const provider = targets.data?.providers.find(({ id }) => choice.target === `provider:${id}`);

  function attach(added: FileList | null): void {
    const list = [...(added ?? [])];
    setFiles([...files.filter((file) => !list.some(({ name }) => name === file.name)), ...list]);
  }

  function submit(): void {
    if (!canSend) return;
    const onSuccess = (execution: Execution): void => {
      localStorage.setItem(LAST_TARGET, choice.target);
      setText('');
      setFiles([]);
      onSent?.(execution);
    };
    send.mutate({ text, files, settings }, { onSuccess });
  }

  return (
    <>
      {targets.error && !targets.data && <ErrorState error={targets.error} onRetry={targets.refetch} />}
      {send.error && <ErrorState error={send.error} />}
      <form
        className="composer"
        aria-label="Composer"
        data-first={conversationId === undefined}
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
        onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
        onDrop={(event) => {
          if (event.dataTransfer.files.length === 0) return;
          event.preventDefault();
          attach(event.dataTransfer.files);
        }}
      >
        <textarea
          aria-label="Task"
          placeholder={previous ? 'Follow up' : 'Describe a task'}
          rows={1}
          // biome-ignore lint/a11y/noAutofocus: writing here is all that the page of a new conversation is for
          autoFocus={conversationId === undefined}
          readOnly={send.isPending}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onPaste={({ clipboardData }) => !clipboardData.getData('text') && attach(clipboardData.files)}
          onKeyDown={(event) => {
            const isPlainEnter = event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing;
            // A phone's keyboard has no Shift-Enter for a new line.
            if (!isPlainEnter || matchMedia('(pointer: coarse)').matches) return;
            event.preventDefault();
            submit();
          }}
        />
        {files.length > 0 && (
          <Flex gap="2" wrap="wrap">
            {files.map((file) => (
              <Button
                key={file.name}
                type="button"
                size="1"
                variant="surface"
                color="gray"
                className="attachment"
                aria-label={`Remove ${file.name}`}
                onClick={() => setFiles(files.filter((other) => other !== file))}
              >
                <Text truncate>
                  <Exact text={file.name} />
                </Text>
                <X size={12} />
              </Button>
            ))}
          </Flex>
        )}
        <Flex gap="2" align="end">
          <Flex gap="2" wrap="wrap" minWidth="0" className="choices">
            <ChoiceFields choice={choice} targets={targets.data} onChange={setChosen} />
            {targets.data?.features.includes('files') && (
              <IconButton
                type="button"
                variant="soft"
                color="gray"
                aria-label="Attach files"
                title="Attach files"
                onClick={() => picker.current?.click()}
              >
                <Paperclip size={16} />
              </IconButton>
            )}
            {canSend && files.length === 0 && (
              <CopyAsCode request={{ conversationId, input: text, ...settings }}>
                <IconButton
                  type="button"
                  variant="soft"
                  color="gray"
                  aria-label="Copy as code"
                  title="Copy as code"
                >
                  <Code size={16} />
                </IconButton>
              </CopyAsCode>
            )}
          </Flex>
          <Flex gap="2" ml="auto">
            {liveId && <StopButton key={liveId} executionId={liveId} />}
            <IconButton aria-label="Send" title="Send" disabled={!canSend} loading={send.isPending}>
              <ArrowUp size={18} />
            </IconButton>
          </Flex>
        </Flex>
        {provider && !isReady(provider) && (
          <Text as="p" size="2" color="gray" className="wrap" mx="2">
            {provider.readiness.installed
              ? `${provider.name} has no credentials. ${provider.readiness.authHint ?? ''}`
              : `${provider.name} ${provider.topologies.every((each) => each === 'remote') ? 'cannot be reached' : 'is not installed'}. ${provider.readiness.installHint ?? ''}`}
          </Text>
        )}
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            attach(target.files);
            target.value = '';
          }}
        />
      </form>
    </>
  );
});

/** The one that the link asked for, else the one used last, else a real harness that is ready. */
function firstChoice(targets: Targets | undefined): Choice {
  const ready = (targets?.providers ?? []).filter(isReady).map(({ id }) => `provider:${id}`);
  const usable = [...ready, ...(targets?.profiles ?? []).map(({ id }) => `profile:${id}`)];
  const wishes = [history.state?.target, localStorage.getItem(LAST_TARGET)];
  const target =
    wishes.find((wish) => usable.includes(wish)) ?? ready.find((each) => each !== 'provider:mock');
  return retarget({ target: '', model: '', policy: 'ask' }, target ?? usable[0] ?? '');
}

/** Text that outlives a reload of this tab. */
function useKeptText(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => sessionStorage.getItem(key) ?? '');
  function keep(next: string): void {
    setText(next);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, next);
    } catch {
      // Text too long for the browser's storage can still be sent.
    }
  }
  return [text, keep];
}
