import { bodyOf, dataOf } from 'kith/client';
import type { VNode } from 'preact';
import type { Writes } from '../shared/action.ts';
import { Button } from '../shared/button.tsx';
import { Time } from '../shared/display.tsx';
import { saveFile } from '../shared/files.ts';
import { useList, useLoad } from '../shared/load.ts';
import { Loaded, Paged } from '../shared/loaded.tsx';
import { kith } from '../shared/session.ts';
import { Facts, Table } from './parts.tsx';
import { pollMs, RunProgress } from './runs.tsx';

const megabytes = new Intl.NumberFormat([], { style: 'unit', unit: 'megabyte', maximumFractionDigits: 2 });

async function download(name: string): Promise<void> {
  const params = { path: { name } };
  saveFile(await bodyOf(kith.GET('/api/admin/backup/{name}/download', { params, parseAs: 'blob' })), name);
}

export function Backups(): VNode {
  const status = useLoad(
    (signal) => dataOf(kith.GET('/api/admin/backup/status', { signal })),
    [],
    ({ run }) => pollMs(run),
  );
  const backups = useList(
    (place) => kith.page('/api/admin/backup', {}, place),
    [status.data?.run?.finishedAt],
  );

  async function remove(name: string, api: Writes): Promise<void> {
    await dataOf(api.DELETE('/api/admin/backup/{name}', { params: { path: { name } } })).finally(
      backups.reload,
    );
  }

  return (
    <Loaded from={status}>
      {({ everyHours, kept, mirror, run }) => (
        <>
          <section class="card">
            <Facts
              of={{
                Schedule: everyHours > 0 ? `Every ${everyHours} hours` : 'Off',
                Kept: kept,
                Mirror: mirror ? (
                  mirror.mirroredAt ? (
                    <Time at={mirror.mirroredAt} />
                  ) : (
                    'Not yet written'
                  )
                ) : (
                  'Off'
                ),
              }}
            />
            {mirror?.failure && <p class="problem">The mirror is failing: {mirror.failure}</p>}
            {run && <RunProgress run={run} name="The backup" />}
            <div class="row">
              <Button
                class="primary"
                onPress={(api) => dataOf(api.POST('/api/admin/backup')).finally(status.reload)}
              >
                Back up now
              </Button>
            </div>
          </section>
          <Paged from={backups} empty="There are no backups.">
            {(rows) => (
              <Table
                rows={rows}
                keyOf={({ name }) => name}
                columns={{
                  Made: ({ createdAt }) => <Time at={createdAt} />,
                  File: ({ name }) => <code>{name}</code>,
                  Size: ({ bytes }) => megabytes.format(bytes / 1e6),
                  Actions: ({ name }) => (
                    <div class="row">
                      <Button onPress={() => download(name)}>Download</Button>
                      <Button
                        class="danger"
                        confirm={`Delete ${name} for good?`}
                        onPress={(api) => remove(name, api)}
                      >
                        Delete
                      </Button>
                    </div>
                  ),
                }}
              />
            )}
          </Paged>
        </>
      )}
    </Loaded>
  );
}
