/** The path macros that the IDE writes, by name. Any other `$NAME$` is the person's own text. */
export type Macros = Readonly<
  Partial<Record<'USER_HOME' | 'PROJECT_DIR' | 'APPLICATION_CONFIG_DIR', string | undefined>>
>;

const MACRO = /\$(USER_HOME|PROJECT_DIR|APPLICATION_CONFIG_DIR)\$/g;

export function expandMacros(text: string, macros: Macros): string {
  return text.replace(MACRO, (whole: string, name: keyof Macros) => macros[name] ?? whole);
}

/** Where the project is unknown its macro stays unexpanded, but the path below it is still the one wanted. */
export function belowProject(path: string): string {
  return path.replace(/^\$PROJECT_DIR\$\/(?=.)/, '');
}
