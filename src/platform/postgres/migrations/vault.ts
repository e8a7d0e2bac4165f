export const vault: string = `
  create table vault_identity (
    only_row boolean primary key default true check (only_row),
    log_id uuid not null,
    master_key_proof bytea not null,
    log_is_marked boolean not null default false
  );

  -- A member's key has their id, and themselves as owner. A null key is a tombstone.
  create table vault_keys (id uuid primary key, owner_id uuid not null, wrapped bytea);
  create index on vault_keys (owner_id);

  create table vault_credentials (member_id uuid primary key, password_hash text);

  create table vault_claims (
    kind text not null,
    digest bytea not null,
    member_id uuid not null,
    claimed_at timestamptz not null,
    primary key (kind, digest)
  );
  create index on vault_claims (member_id);

  create table vault_sessions (
    id uuid primary key,
    member_id uuid not null,
    created_at timestamptz not null,
    refreshed_at timestamptz not null,
    expires_at timestamptz not null,
    user_agent text,
    address text
  );
  create index on vault_sessions (member_id);

  create table vault_refresh_tokens (
    digest bytea primary key,
    session_id uuid not null references vault_sessions on delete cascade,
    predecessor bytea,
    expires_at timestamptz not null,
    superseded_at timestamptz
  );
  create index on vault_refresh_tokens (session_id);

  -- "subjects" are the ids in the answer: erasing any of them erases the answer too.
  create table vault_answers (
    member_id uuid not null,
    key_digest bytea not null,
    request_digest bytea not null,
    command_id uuid not null,
    created_at timestamptz not null,
    status integer,
    sealed_body bytea,
    subjects uuid[],
    primary key (member_id, key_digest)
  );
  create index on vault_answers using gin (subjects);
`;
