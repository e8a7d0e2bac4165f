export const mirror: string = `
  -- A restored copy is an instance of its own, with its own mirror and archives. The first has the log's id.
  create table restores (
    id uuid primary key,
    ordinal integer not null unique,
    restored_at timestamptz not null,
    source_id uuid not null,
    source_time timestamptz not null,
    -- Positions after "kept_position" may have meant other events before, and are shown with "position_offset" added.
    kept_position numeric,
    position_offset numeric,
    is_settled boolean not null
  );

  -- A null folder means that nothing is mirrored, and no changes are noted.
  create table mirror_status (
    only_row boolean primary key default true check (only_row),
    folder text,
    token uuid,
    pending_token uuid,
    needs_full_copy boolean not null default true,
    tried_at timestamptz,
    mirrored_at timestamptz,
    failure text,
    -- Of the last archive, wherever it was written.
    archived_at timestamptz
  );
  insert into mirror_status default values;

  -- What the mirror has yet to copy: a chunk of 16 pages of a table, or a media file.
  create table mirror_changes (
    id bigint generated always as identity,
    table_name text,
    chunk integer,
    media_key text
  );

  create function note_mirror_change() returns trigger
  language plpgsql as $$
  begin
    insert into kith.mirror_changes (table_name, chunk)
    select distinct tg_table_name, (place::text::point)[0]::bigint / 16
    from unnest(array[old.ctid, new.ctid]) place where place is not null;
    return null;
  end $$;
`;
