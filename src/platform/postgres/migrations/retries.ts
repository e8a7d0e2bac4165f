export const retries: string = `
  alter table vault_answers add column appends jsonb not null default '{}';
`;
