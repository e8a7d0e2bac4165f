export const log: string = `
  create table events (
    position bigint primary key,
    stream text collate "C" not null,
    revision integer not null,
    id uuid not null,
    type text not null,
    data json not null,
    metadata json not null,
    unique (stream, revision)
  );

  create table log_head (only_row boolean primary key default true check (only_row), position bigint not null);
  insert into log_head (position) values (0);

  -- Holding the head's row until commit makes position order the same as commit order.
  -- A batch names each stream once; a stream that is not at its expected revision is left out.
  create function append_events(batch json) returns table (stream text, last_position bigint)
  language plpgsql as $$
  #variable_conflict use_column
  declare
    head bigint;
  begin
    select position into head from log_head where only_row for update;
    return query
      with written as (
        insert into events (position, stream, revision, id, type, data, metadata)
        select head + row_number() over (order by ordinality),
          stream, revision, id, type, data::json, metadata::json
        from rows from (json_to_recordset(batch) as (
          stream text, expected integer, revision integer, id uuid, type text, data text, metadata text
        )) with ordinality incoming
        where expected = coalesce((select max(revision) from events where stream = incoming.stream), -1)
        returning stream, position
      ), moved as (
        update log_head set position = head + (select count(*) from written) where only_row
      )
      select stream::text collate "default", max(position) from written group by stream;
  end $$;
`;
