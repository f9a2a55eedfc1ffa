import { expect, test } from 'vitest';
import { readCheckStates } from '../../../query/commands/check-states.js';
import { type Beat, ran, useHistory } from '../../support/history.js';

const GO_FAILS = '--- FAIL: TestSum (0.00s)\nFAIL';
const GO_PASSES = 'ok  \tshop/cart\t0.2s';
const LINT_FAILS = 'a.go:3:1: x is unused (unused)\n1 issues:';
const narrow = ran('go test ./cart -run TestSum', 1, GO_FAILS);
const tagged = ran('go test -tags=slow ./cart', 1, GO_FAILS);

const CASES: Record<string, readonly [readonly Beat[], readonly string[]]> = {
  wider: [[narrow, ran('go test -v ./...')], ['passed go test -v ./...']],
  task: [[narrow, ran('just test | tail', 0, GO_PASSES)], ['passed just test | tail']],
  sibling: [
    [narrow, ran('go test ./tax')],
    ['passed go test ./tax', 'failed go test ./cart -run TestSum'],
  ],
  language: [
    [narrow, ran('npm test')],
    ['passed npm test', 'failed go test ./cart -run TestSum'],
  ],
  purpose: [
    [narrow, ran('make lint')],
    ['passed make lint', 'failed go test ./cart -run TestSum'],
  ],
  untagged: [
    [tagged, ran('go test ./...')],
    ['passed go test ./...', 'failed go test -tags=slow ./cart'],
  ],
  suite: [[tagged, ran('make test-slow')], ['passed make test-slow']],
  broken: [[ran('go test ./cart'), ran('go test ./...', 1, GO_FAILS)], ['failed go test ./...']],
  folder: [
    [ran('cd api && npm test', 1), ran('cd web && npm test')],
    ['passed cd web && npm test', 'failed cd api && npm test'],
  ],
  chain: [[ran('make fmt && make lint && make test', 1, LINT_FAILS)], ['failed make lint', 'passed make fmt']],
  push: [[ran('make test && git push', 1, '! [rejected] main -> main (fetch first)')], []],
  grep: [[ran('go test ./... | grep FAIL', 1)], []],
  others: [[ran('git push'), ran('npm run dev', 1), ran('go run .', 1), ran('test -f a', 1)], []],
  vet: [[ran('go build ./cart', 1, 'a.go:1:1: undefined: b'), ran('go vet ./...')], ['passed go vet ./...']],
  mistyped: [[ran('npm run tests', 1, 'npm error Missing script: "tests"')], []],
  argument: [[ran('node cli.js orders validate', 1)], []],
  looked: [[ran('cat a.go && go test ./...', 1, GO_FAILS)], ['failed go test ./...']],
  mended: [
    [ran('go test ./...', 1, GO_FAILS), ran('go test ./cart -run TestSum')],
    ['passed go test ./cart -run TestSum'],
  ],
  half: [
    [ran('pytest', 1, 'FAILED a.py::test_a\nFAILED b.py::test_b'), ran('pytest a.py')],
    ['passed pytest a.py', 'failed pytest'],
  ],
  verdict: [
    [ran('go test ./... && golangci-lint run', 1, LINT_FAILS)],
    ['failed golangci-lint run', 'passed go test ./...'],
  ],
  asked: [[ran('command -v eslint', 1), ran('golangci-lint version'), ran('pytest -q --help')], []],
  shell: [[ran("bash -lc 'source .env; pytest a.py'")], ['passed pytest a.py']],
  scratch: [[ran('/tmp/shop-test serve', 1)], []],
  commit: [[ran('pytest -k "a or b" && git commit -m "Add tests"')], ["passed pytest -k 'a or b'"]],
};

const history = useHistory(Object.fromEntries(Object.entries(CASES).map(([id, [beats]]) => [id, ['go', ...beats]])));
const statesOf = (...ids: string[]) =>
  readCheckStates(
    history.db,
    '_etl.own_steps WHERE session_no IN (SELECT session_no FROM _etl.sessions WHERE list_contains($ids, native_id))',
    { ids },
  );

test.each(Object.entries(CASES))('the last state of each check: %s', async (id, [, expected]) => {
  expect((await statesOf(id)).map(({ outcome, command }) => `${outcome} ${command}`)).toEqual(expected);
});

test('a later session has the last word', async () => {
  expect(await statesOf('wider', 'broken')).toMatchObject([{ outcome: 'failed', command: 'go test ./...' }]);
});
