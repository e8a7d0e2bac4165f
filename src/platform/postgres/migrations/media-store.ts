export const mediaStore: string = `
  create table media_store (marker text primary key);
`;
