/** How far each file is trusted for a session's title, project and start. The higher rank wins. */
export const FROM_FOLDER_NAME = 0;
export const FROM_STATE = 1;
export const FROM_LOG = 2;
export const FROM_SUMMARY = 3;
export const FROM_INDEX = 4;
/** The person renamed the session. */
export const FROM_RENAME = 5;
