export const formerKeys: string = `
  -- When each of the former keys was replaced, in their order.
  alter table vault_identity add rotated_at timestamptz[] not null default '{}';

  -- Requests are fingerprinted in another way from now on. For the day that these answers have left, the key decides alone.
  alter table vault_answers alter request_digest drop not null;
  update vault_answers set request_digest = null;
`;
