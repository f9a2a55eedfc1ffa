/** A condition on a table of sessions: the parameter `id` is the whole id, or a start or an end of it. */
export const FITS_ID = '(starts_with(session_id, $id) OR starts_with(native_id, $id) OR ends_with(session_id, $id))';
