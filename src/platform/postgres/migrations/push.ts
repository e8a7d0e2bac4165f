export const push: string = `
  -- "digest" is that of the device's address, so a device has one row whoever registers it.
  create table vault_push_devices (
    id uuid primary key,
    digest bytea not null unique,
    member_id uuid not null,
    session_id uuid not null references vault_sessions on delete cascade,
    registered_at timestamptz not null,
    sealed_address bytea not null
  );
  create index on vault_push_devices (member_id);
  create index on vault_push_devices (session_id);

  create table presence_nodes (id uuid primary key, seen_at timestamptz not null);

  -- A lease counts only while its node is alive. A null "connected_until" is a departure not yet in the log.
  create table presence_leases (
    member_id uuid not null,
    node_id uuid not null,
    connected_until timestamptz,
    in_foreground boolean not null,
    primary key (member_id, node_id)
  );
`;
