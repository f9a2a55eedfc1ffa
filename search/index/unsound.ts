/** An index that does not fit its sessions, or itself. It is built again from their text. */
export class UnsoundIndex extends Error {
  override readonly name = 'UnsoundIndex';
}
