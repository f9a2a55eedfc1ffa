// The baseline for commands that read: the least that any program pays to use the archive. It loads only DuckDB's
// bindings, since the package above them takes longer to load than the archive takes to open.
const bindings = require('@duckdb/node-bindings');

const readOnly = bindings.create_config();
bindings.set_config(readOnly, 'access_mode', 'READ_ONLY');
bindings
  .open(process.env.DEJA_ETL_DB, readOnly)
  .then((database) => bindings.connect(database))
  .then((connection) => bindings.query(connection, 'SELECT 1'));
