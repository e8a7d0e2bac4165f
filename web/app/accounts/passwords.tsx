import type { VNode } from 'preact';
import { Field } from '../../shared/fields.tsx';

export function NewPassword(field: { label: string; name: string }): VNode {
  return (
    <Field type="password" hint="At least 8 characters" autocomplete="new-password" required {...field} />
  );
}

export function CurrentPassword({ name = 'password' }: { name?: string }): VNode {
  return <Field label="Your password" name={name} type="password" autocomplete="current-password" required />;
}
