export const idTokens: string = `
  create table vault_spent_id_tokens (digest bytea primary key, expires_at timestamptz not null);
`;
