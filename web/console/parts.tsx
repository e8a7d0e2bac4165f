import type { Schemas } from 'kith/client';
import type { ComponentChildren, VNode } from 'preact';
import { type ListProps, Paged } from '../shared/loaded.tsx';
import { href } from '../shared/router.tsx';
import { useMe } from '../shared/signed-in.tsx';

interface TableProps<Row> {
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  /** The cell under each heading. */
  readonly columns: Readonly<Record<string, (row: Row) => ComponentChildren>>;
}

/** On a phone each row becomes a list, labelled by the headings. */
export function Table<Row>({ rows, keyOf, columns }: TableProps<Row>): VNode {
  return (
    <div class="card table">
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-heading={heading}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A list as a table. */
export function ListTable<Row extends { id: string }>({
  columns,
  ...list
}: ListProps<Row> & Pick<TableProps<Row>, 'columns'>): VNode {
  return <Paged {...list}>{(rows) => <Table rows={rows} keyOf={byId} columns={columns} />}</Paged>;
}

export const byId = ({ id }: { id: string }): string => id;

/** Labelled values. Those that are absent are left out. */
export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }): VNode {
  const present = Object.entries(of).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {present.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type Named = { id: string; username: string } | null;

export function MemberLink({ member }: { member: Named }): VNode {
  if (!member?.username) return <span>a former member</span>;
  return <a href={href('/admin/members', { id: member.id })}>@{member.username}</a>;
}

/** Whoever did something that the command line, or Kith by itself, can do too. */
export function Actor({ member }: { member: Named }): VNode {
  return member ? <MemberLink member={member} /> : <span>Kith or its operator</span>;
}

export function describeHistory(history: Schemas['MemberHistory']): string {
  const counted = Object.entries(history).filter(([, count]) => count > 0);
  return (
    counted.map(([name, count]) => `${count} ${count === 1 ? name.slice(0, -1) : name}`).join(', ') ||
    'nothing'
  );
}

/** "RoleGranted" and "siteName" as words. */
export const inWords = (name: string): string =>
  name
    .replace(/(?!^)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (letter) => letter.toUpperCase());

/** Leads to every event that names the id, for those who may read the log. */
export function EventsLink({ about, children }: { about: string; children: ComponentChildren }): VNode {
  const { roles } = useMe();
  return roles.includes('Admin') ? (
    <a href={href('/admin/events', { about })}>{children}</a>
  ) : (
    <span>{children}</span>
  );
}
