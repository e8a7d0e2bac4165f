export const jobs: string = `
  create table reactor_checkpoints (name text primary key, position numeric not null, halt jsonb);

  create table schedule_runs (name text not null, period timestamptz not null, primary key (name, period));
`;
