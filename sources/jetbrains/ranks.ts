/** How far each file is trusted for a chat's project and agent. The higher rank wins. */
export const FROM_TASK_LOG = 0;
export const FROM_WORKSPACE = 1;
export const FROM_ANOTHER_IDE = 2;
export const FROM_OWN_IDE = 3;

/** The same for a chat's start. */
export const START_FROM_FILE = -1;
export const START_FROM_LAST_CHANGE = 0;
export const START_AS_LOGGED = 1;
