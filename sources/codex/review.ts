import { fieldsOf, integerOf, joined, listOf, nonBlankOf } from '../io/fields.js';
import { parseRecord } from '../io/json-record.js';

/** The sub-agent of `/review` answers in JSON, which Codex shows as prose. Any other answer stays as it is. */
export function reviewText(answer: string): string {
  const review = fieldsOf(answer.startsWith('{') ? parseRecord(answer) : null);
  if (!Array.isArray(review.findings)) return answer;
  const verdict = joined(review.overall_correctness, review.overall_explanation)?.replace('\n', ': ');
  return [verdict, ...listOf(review.findings).map(findingText)].filter(Boolean).join('\n\n') || answer;
}

function findingText(finding: unknown): string | null {
  const { title, body, code_location: location } = fieldsOf(finding);
  const { absolute_file_path: file, line_range: range } = fieldsOf(location);
  const lines = new Set([fieldsOf(range).start, fieldsOf(range).end].flatMap((line) => integerOf(line) ?? []));
  const place = nonBlankOf(file) && (lines.size > 0 ? `${file}:${[...lines].join('-')}` : file);
  return joined(title, place, body);
}
