/** Commands whose arguments are a setting, not something said. */
const SETTINGS: ReadonlySet<string> = new Set(['effort', 'model', 'rename']);

const BUILT_IN: ReadonlySet<string> = new Set(
  `add-dir agents bashes branch bug chrome clear color compact config context copy cost desktop diff doctor exit export
  extra-usage fast feedback fork help hooks ide install-github-app keybindings login logout mcp memory new output-style
  permissions plan plugin plugins privacy-settings quit rate-limit-options release-notes reload-plugins remote-control
  reset resume rewind sandbox settings skills stats status tasks terminal-setup theme todos upgrade usage vim voice`.split(
    /\s+/,
  ),
);

/** Whether the program handles this command itself. A log shows that, but the prompt history has only the name. */
export function isBuiltIn(name: string): boolean {
  return BUILT_IN.has(name);
}

/** A slash command as the person typed it. A built-in one, such as `/clear`, says nothing unless it has arguments. */
export function slashCommand(name: string, words: string, builtIn: boolean): string {
  return SETTINGS.has(name) || (builtIn && words.trim() === '') ? '' : `/${name} ${words.trim()}`.trim();
}
