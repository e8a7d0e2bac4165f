import { z } from 'zod';

export const TARGET_TYPES = [
  'Post',
  'Comment',
  'Story',
  'Message',
  'Blog',
  'BlogComment',
  'Group',
  'Event',
  'Member',
] as const;
export type TargetType = (typeof TARGET_TYPES)[number];

/** What can be reported and moderated. `ownerId` made the item, or is the member. */
export const target = { targetType: z.enum(TARGET_TYPES), targetId: z.guid(), ownerId: z.guid() };
export type Target = z.output<z.ZodObject<typeof target>>;

/** What a member has written for others to read. */
export interface Writing {
  readonly target: Target;
  /** By the name of the field. */
  readonly texts: Readonly<Record<string, string | readonly string[] | null | undefined>>;
}

export function writing(
  targetType: TargetType,
  targetId: string,
  ownerId: string,
  texts: Writing['texts'],
): Writing {
  return { target: { targetType, targetId, ownerId }, texts };
}
