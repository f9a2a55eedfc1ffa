// The baseline for commands that read: the least that any program pays to use the archive.
import { DuckDBInstance } from '@duckdb/node-api';

const instance = await DuckDBInstance.create(process.env.DEJA_ETL_DB, { access_mode: 'READ_ONLY' });
const connection = await instance.connect();
await connection.run('SELECT 1');
