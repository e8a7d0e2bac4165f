export const exportCursors: string = `
  -- A place in the log is kept as an event, which every store knows, and not as a position.
  create table export_cursors (
    name text primary key,
    selection text not null,
    last_event jsonb,
    saved_at timestamptz not null,
    -- Drafts that hold events up to that one, and have yet to reach their places.
    moves jsonb not null
  );
`;
