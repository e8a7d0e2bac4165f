export const rotation: string = `
  -- The master keys before the present one, oldest first, encrypted with the present one.
  alter table vault_identity add former_keys bytea;

  -- While a rotation is under way, the next master key, encrypted with the present one. It must not reach
  -- the write-ahead log or a backup.
  create unlogged table next_master_key (sealed bytea not null);

  -- Which of the caller's keys is the master key, as this statement sees the vault.
  create function master_key_index(proofs bytea[]) returns integer
  language plpgsql stable as $$
  declare
    place integer := (select array_position(proofs, master_key_proof) from vault_identity);
  begin
    if place is null then
      raise 'The master key has been rotated. Restart with the new MASTER_KEY.' using errcode = '57000';
    end if;
    return place;
  end $$;
`;
