/** The IDE's tool that runs a command. Hooks look for the name without loading what reads its calls. */
export const TERMINAL_TOOL = 'execute_terminal_command';
