/** The machine. A source finds its store and its settings from this alone, so a test can give it another. */
export interface Environment {
  /** `os.homedir()` */
  readonly home: string;
  /** The account's home folder, which a program on the JVM takes whatever `$HOME` says. */
  readonly accountHome: string;
  readonly platform: NodeJS.Platform;
  readonly variables: Readonly<Record<string, string | undefined>>;
}
