export const accounts: string = `
  -- Rises with each change, so that a sign-in that was checked against the old credentials cannot finish.
  alter table vault_credentials add generation integer not null default 0;

  -- New each time the claim is staked, so that only the staking that was judged stale is released.
  alter table vault_claims add ticket uuid not null default gen_random_uuid();

  -- An impersonation is a session of the member that hangs on a session of the admin.
  alter table vault_sessions add admin_session_id uuid references vault_sessions on delete cascade;
  create index on vault_sessions (admin_session_id) where admin_session_id is not null;

  create table vault_tokens (
    digest bytea primary key,
    member_id uuid not null references vault_credentials on delete cascade,
    purpose text not null,
    issued_at timestamptz not null,
    expires_at timestamptz not null,
    is_spent boolean not null default false
  );
  create index on vault_tokens (member_id);

  create table vault_second_factors (
    member_id uuid primary key references vault_credentials on delete cascade,
    sealed_secret bytea not null,
    is_enabled boolean not null default false,
    last_step bigint,
    recovery_digests bytea[] not null default '{}',
    failures integer not null default 0,
    locked_until timestamptz
  );

  create table vault_devices (
    member_id uuid not null references vault_credentials on delete cascade,
    digest bytea not null,
    seen_at timestamptz not null,
    primary key (member_id, digest)
  );
`;
