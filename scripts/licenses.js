import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

/** Writes the licences of the packages that went into a bundle. `inputs` are the paths of the files that did. */
export function writeLicenses(file, inputs) {
  const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().flatMap((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const texts = readdirSync(folder).filter((text) => /^licen[cs]e/i.test(text));
    return [`${name} ${version} (${license})`, ...texts.map((text) => readFileSync(`${folder}/${text}`, 'utf8'))];
  });
  writeFileSync(file, notices.join('\n\n'));
}
