import { DuckDBInstance } from '@duckdb/node-api';

/** Runs statements in a new DuckDB that finds files in `folder`, and gives the last one's rows as JSON. */
export async function duckDb(folder, statements) {
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  try {
    // Not UTC, so that a query that leans on the machine's zone shows.
    await connection.run(`set file_search_path = '${folder}'; set timezone = 'Asia/Tokyo'`);
    return (await connection.runAndReadAll(statements)).getRowObjectsJson();
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}
