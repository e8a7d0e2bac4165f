import { dataOf } from 'kith/client';
import { ImagePlus, X } from 'lucide';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Writes } from '../../shared/action.ts';
import { Button } from '../../shared/button.tsx';
import type { Values } from '../../shared/form.tsx';
import { Icon } from './icon.tsx';

/** A message also takes sound and documents. */
type Purpose = 'any' | 'message';

/** Uploads what `<Attachments>` holds, and gives the `mediaIds`. */
export function upload({ files, texts }: Values, api: Writes, purpose: Purpose = 'any'): Promise<string[]> {
  return Promise.all(
    files('files').map(async (file, index) => {
      const body = { file, purpose, altText: texts('altText')[index] };
      return (await dataOf(api.POST('/api/media', { body }))).id;
    }),
  );
}

function Attachment({ file, onRemove }: { file: File; onRemove: () => void }): VNode {
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <div class="item attachment">
      {file.type.startsWith('image/') ? (
        <img src={address} alt="" />
      ) : (
        <bdi class="one-line">{file.name}</bdi>
      )}
      <input
        class="grow"
        name="altText"
        aria-label={`Describe ${file.name}`}
        placeholder="Describe it"
        dir="auto"
      />
      <Button class="quiet round" aria-label={`Remove ${file.name}`} onPress={onRemove}>
        <Icon of={X} />
      </Button>
    </div>
  );
}

/** A field of a form. Files are chosen in as many goes as it takes, and each may be described. */
export function Attachments({
  purpose = 'any',
  isSingle = false,
}: {
  purpose?: Purpose;
  isSingle?: boolean;
}): VNode {
  const [chosen, setChosen] = useState<{ key: number; file: File }[]>([]);
  const input = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => input.current?.form?.addEventListener('reset', () => setChosen([])), []);
  useLayoutEffect(() => {
    const kept = new DataTransfer();
    for (const { file } of chosen) kept.items.add(file);
    if (input.current) input.current.files = kept.files;
  }, [chosen]);

  function add(): void {
    const added = [...(input.current?.files ?? [])].map((file) => ({ key: Math.random(), file }));
    setChosen(isSingle ? added : [...chosen, ...added]);
  }

  return (
    <>
      {chosen.map((each) => (
        <Attachment
          key={each.key}
          file={each.file}
          onRemove={() => setChosen(chosen.filter((other) => other !== each))}
        />
      ))}
      <label class="button quiet round attach">
        <Icon of={ImagePlus} />
        <input
          ref={input}
          class="visually-hidden"
          type="file"
          name="files"
          aria-label={purpose === 'message' ? 'Add files' : 'Add photos or videos'}
          accept={purpose === 'message' ? undefined : 'image/*,video/*'}
          multiple={!isSingle}
          onChange={add}
          onCancel={() => setChosen([...chosen])}
        />
      </label>
    </>
  );
}
