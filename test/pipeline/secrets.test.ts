// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are other languages' templates
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../pipeline/errors.js';
import { createRedactor } from '../../pipeline/secrets/redactor.js';

const { redact } = createRedactor();

/** Made-up key material is generated, so that no secret scanner finds any in this file. */
function generate(alphabet: string, length: number): string {
  let state = length;
  return Array.from({ length }, () => {
    state = (state * 48_271 + 11) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  }).join('');
}
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';
const mixed = (length: number) => generate(`${UPPER}abcdefghijklmnopqrstuvwxyz0189`, length);
const upper = (length: number) => generate(UPPER, length);
const hex = (length: number) => generate('0123456789abcdef', length);
const base64 = (text: string) => Buffer.from(text).toString('base64');
const armour = (edge: string, type = 'RSA PRIVATE KEY') => `-----${edge} ${type}-----`;
const BODY = [mixed(64), `${mixed(62)}+/`, `${mixed(10)}==`];
const pem = (type?: string) => [armour('BEGIN', type), ...BODY, armour('END', type)];
const JWT = [base64('{"alg":"HS256"}'), base64('{"sub":"12345"}'), mixed(43)].join('.');

const TOKENS: [kind: string, token: string][] = [
  ['github-token', `ghp_${mixed(36)}`],
  ['github-token', `ghs_${mixed(36)}`],
  ['github-token', `github_pat_${mixed(22)}_${mixed(59)}`],
  ['gitlab-token', `glpat-${mixed(20)}`],
  ['openai-key', `sk-${mixed(48)}`],
  ['openai-key', `sk-proj-${mixed(40)}_${mixed(60)}`],
  ['anthropic-key', `sk-ant-api03-${mixed(93)}AA`],
  ['aws-key-id', `AKIA${upper(16)}`],
  ['aws-key-id', `ASIA${upper(16)}`],
  ['google-api-key', `AIza${mixed(35)}`],
  ['google-oauth', `ya29.${mixed(80)}`],
  ['google-oauth', `GOCSPX-${mixed(28)}`],
  ['slack-token', `xoxb-${'1234567890'}-${mixed(24)}`],
  ['stripe-key', `sk_live_${mixed(24)}`],
  ['stripe-key', `whsec_${mixed(32)}`],
  ['npm-token', `npm_${mixed(36)}`],
  ['pypi-token', `pypi-Ag${mixed(70)}`],
  ['rubygems-key', `rubygems_${hex(48)}`],
  ['nuget-key', `oy2${hex(43)}`],
  ['hugging-face-token', `hf_${mixed(34)}`],
  ['jetbrains-token', `perm:${base64('root')}.${base64('48-1')}.${mixed(30)}`],
  ['jetbrains-token', `perm-${base64('dev')}.${base64('92-15')}.${mixed(30)}`],
  ['sendgrid-key', `SG.${mixed(22)}.${mixed(43)}`],
  ['twilio-key', `SK${hex(32)}`],
  ['mailgun-key', `key-${hex(32)}`],
  ['docker-token', `dckr_pat_${mixed(27)}`],
  ['vault-token', `hvs.${mixed(90)}`],
  ['digitalocean-token', `dop_v1_${hex(64)}`],
  ['telegram-token', `123456789:AA${mixed(33)}`],
  ['shopify-token', `shpat_${hex(32)}`],
  ['square-token', `sq0atp-${mixed(22)}`],
  ['atlassian-token', `ATATT3${mixed(120)}`],
  ['databricks-token', `dapi${hex(32)}`],
  ['doppler-token', `dp.pt.${mixed(43)}`],
  ['grafana-token', `glsa_${mixed(32)}_${hex(8)}`],
  ['linear-key', `lin_api_${mixed(40)}`],
  ['notion-token', `ntn_${mixed(46)}`],
  ['postman-key', `PMAK-${hex(24)}-${hex(34)}`],
  ['pulumi-token', `pul-${hex(40)}`],
  ['planetscale-token', `pscale_pw_${mixed(43)}`],
  ['sentry-token', `sntryu_${hex(64)}`],
  ['sonar-token', `sqp_${hex(40)}`],
  ['supabase-key', `sbp_${hex(40)}`],
  ['tailscale-key', `tskey-auth-${mixed(12)}-${mixed(32)}`],
  ['netlify-token', `nfp_${mixed(36)}`],
  ['new-relic-key', `NRAK-${upper(27)}`],
  ['figma-token', `figd_${mixed(40)}`],
  ['groq-key', `gsk_${mixed(52)}`],
  ['xai-key', `xai-${mixed(80)}`],
  ['perplexity-key', `pplx-${mixed(48)}`],
  ['replicate-token', `r8_${mixed(37)}`],
  ['langsmith-key', `lsv2_pt_${hex(32)}_${hex(10)}`],
  ['artifactory-token', `AKCp${mixed(69)}`],
  ['age-key', `AGE-SECRET-KEY-1${upper(58)}`],
  ['azure-secret', `abc8Q~${mixed(34)}`],
  ['jwt', JWT],
  ['private-key', base64(pem().join('\n'))],
  ['private-key', base64(pem('PRIVATE KEY').join('\n'))],
  ['private-key', base64(pem('EC PRIVATE KEY').join('\n'))],
  ['private-key', base64(pem('OPENSSH PRIVATE KEY').join('\n'))],
];

/** The secret goes where the `§` is. */
const IN_CONTEXT: [kind: string, context: string, secret: string][] = [
  ['password', 'DB_PASSWORD=§ psql', 'sidedoor3'],
  ['password', 'PGPASSWORD=§ psql -h db', 'hunter'],
  ['password', 'export MYSQL_PWD="§"', 'two words'],
  ['password', 'docker run -e RABBIT_PASS=§ mq', 'guest'],
  ['password', 'ADMIN_PASSWORD=§', 'p@$$w0rd!#(x'],
  ['password', 'DB_PASSWORD=§', 'пароль77'],
  ['password', 'ENV DB_PASSWORD §', 'hunter'],
  ['password', 'password: ${DB_PASSWORD:-§}', 'hunter'],
  ['password', 'connect(password="§")', 'swordfish'],
  ['password', 'passphrase = "§"', 'correct horse battery staple'],
  ['password', 'val dbPassword: String = "§"', 'swordfish'],
  ['password', 'password := "§"', 'swordfish'],
  ['password', "['password' => '§']", 'swordfish'],
  ['password', 'source.setPassword("§");', 'swordfish'],
  ['password', 'props.put("password", "§");', 'swordfish'],
  ['password', 'os.environ["DB_PASSWORD"] = "§"', 'swordfish'],
  ['password', "process.env.DB_PASSWORD || '§'", 'swordfish'],
  ['password', 'if (password == "§") {', 'swordfish'],
  ['password', "storePassword '§'", 'android'],
  ['password', 'db:\n  password: §\n  port: 5432', 'swordfish'],
  ['password', '  POSTGRES_PASSWORD: §', 'Swordfish'],
  ['password', '  password: § # rotate', '123456'],
  ['password', 'spring.datasource.password=§', 'swordfish'],
  ['password', '[client]\npassword = §', 'hunter22'],
  ['password', '{"user":"a","password":"§"}', 'sw\\"ord'],
  ['password', '<password>§</password>', 'swordfish'],
  ['password', '<property name="db.password" value="§"/>', 'swordfish'],
  ['password', '- name: DB_PASSWORD\n  value: §', 'swordfish'],
  ['password', 'User(name=ann, password=§)', 'hunter22'],
  ['password', 'my password is § and it fails', 'hunter22'],
  ['password', 'Server=db;Uid=sa;Pwd=§;Encrypt=true', 'swordfish'],
  ['password', 'host=db user=app password=§ sslmode=require', 'swordfish'],
  ['password', 'jdbc:mysql://db/app?user=a&password=§&ssl=true', 'swordfish'],
  ['password', '{A=1, DB_PASSWORD=§, B=2}', 'swordfish'],
  ['password', "DB_PASSWORD='§'", 'a{b}c$(9#x...z'],
  ['password', '  password: §', 'sword_fish'],
  ['password', "auth: { user: 'ann', pass: '§' }", 'swordfish'],
  ['password', '#define WIFI_PASSWORD "§"', 'swordfish'],
  ['password', 'helm install --set auth.password=§ db', 'swordfish'],
  ['password', 'curl -d "password=§&a=b" example.com', 'swordfish'],
  ['password', 'tool --password § --verbose', 'swordfish'],
  ['password', 'keytool -list -storepass §', 'changeit'],
  ['password', 'mysql -u root -p§ app', 'swordfish'],
  ['password', "mysqldump -p'§' app", 'sword fish'],
  ['password', 'curl -s \\\n  -u ann:§ https://example.com', 'swordfish'],
  ['password', 'sshpass -p § ssh -p 22 db', 'swordfish'],
  ['password', 'docker login -u ann -p § example.com', 'swordfish'],
  ['password', 'echo § | docker login -u ann --password-stdin', 'swordfish'],
  ['password', 'redis-cli -h db -a § ping', 'swordfish'],
  ['password', 'openssl rsa -passin pass:§', 'swordfish'],
  ['password', 'machine example.com login ann password §', 'swordfish'],
  ['password', 'machine example.com\n  login ann\n  password §', 'swordfish'],
  ['password', "CREATE USER a IDENTIFIED BY '§';", 'swordfish'],
  ['password', "ALTER ROLE a WITH PASSWORD '§';", 'swordfish'],
  ['password', "create user a password '§';", 'swordfish'],
  ['api-key', 'aws_secret_access_key = §', `${mixed(20)}/${mixed(19)}`],
  ['api-key', 'AWS_SECRET_ACCESS_KEY=§', `/${mixed(39)}`],
  ['api-key', 'aws configure set aws_secret_access_key §', mixed(40)],
  ['api-key', "curl -H 'X-Api-Key: §' example.com", 'swordfish'],
  ['api-key', "apiKey: '§',", hex(32)],
  ['api-key', 'My API key is §.', hex(32)],
  ['api-key', 'HEROKU_API_KEY=§', [8, 4, 4, 4, 12].map(hex).join('-')],
  ['secret', 'JWT_SECRET=§', 'super-secret'],
  ['secret', 'client_secret: §', mixed(300)],
  ['secret', 'MAPS_KEY=§', mixed(30)],
  ['token', '{"key":"API_TOKEN","value":"§"}', 'swordfish'],
  ['token', 'const token = "§";', hex(40)],
  ['token', 'deploy --token=§', 'swordfish'],
  ['token', 'mvn -Dsonar.token=§ verify', 'swordfish'],
  ['token', 'CI_TOKEN=§ make', 'swordfish'],
  ['token', '//example.com/:_authToken=§', hex(32)],
  ['token', 'https://example.com/a?access_token=§&b=1', 'swordfish'],
  ['token', 'PRIVATE-TOKEN: §', mixed(20)],
  ['url-password', 'postgres://app:§@db/app', 'sidedoor4'],
  ['url-password', 'redis://:§@cache:6379', 'swordfish'],
  ['url-password', 'amqp://app:§@mq/a@b', 'p@ss#w:rd!'],
  ['url-password', 'mongodb+srv://app:§@db/app', 'ab/cd+ef='],
  ['url-password', 'https://ann@example.com:§@example.com', '12345'],
  ['url-password', 'dsn := "app:§@tcp(db:3306)/app"', 'swordfish'],
  ['url-password', 'jdbc:oracle:thin:scott/§@db:1521', 'tiger'],
  ['url-token', 'git clone https://§@example.com/a.git', hex(40)],
  ['url-signature', 'https://example.com/c?sv=2024-01-01&sig=§&sp=r', `${mixed(43)}%3D`],
  ['azure-key', 'AccountName=a;AccountKey=§;EndpointSuffix=b', `${mixed(86)}==`],
  ['slack-webhook', 'https://hooks.slack.com/services/§', `T${upper(8)}/B${upper(9)}/${mixed(24)}`],
  ['discord-webhook', 'https://discord.com/api/webhooks/123/§', mixed(68)],
  ['terraform-token', 'abc.atlasv1.§', mixed(67)],
  ['authorization', 'curl -H "Authorization: Bearer §" example.com', 'swordfish'],
  ['authorization', '{"Authorization": "Basic §"}', base64('ann:pw')],
  ['authorization', 'authorization: token §', hex(40)],
  ['authorization', 'Authorization: §', mixed(32)],
  ['authorization', '{"auth": "§"}', base64('ann:swordfish')],
  ['bearer-token', 'send Bearer § with it', mixed(32)],
  ['cookie', 'Cookie: §', `theme=dark; sid=${mixed(24)}`],
  ['cookie', 'Set-Cookie: sid=§; Path=/; HttpOnly', mixed(24)],
  ['private-key', 'a\n§\nb', pem().join('\n')],
  ['private-key', 'a\r\n§\r\nb', pem('OPENSSH PRIVATE KEY').join('\r\n')],
  ['private-key', '§', pem('PGP PRIVATE KEY BLOCK').toSpliced(1, 0, 'Version: 2', '').join('\n')],
  ['private-key', '§\nThat is where it stops.', pem().slice(0, 3).join('\n')],
  ['private-key', '§\nb', pem().slice(0, 4).toSpliced(1, 0, 'Proc-Type: 4,ENCRYPTED', '').join('\n')],
  ['private-key', '$ tail key\n§', pem().slice(1).join('\n')],
  ['private-key', '{"private_key":"§","a":1}', pem('PRIVATE KEY').join('\\n')],
  ['private-key', 'PRIVATE_KEY=§', pem().join(' ')],
  ['private-key', 'String k = "§";', pem().join('\\n" +\n    "')],
  ['private-key', '1\t§', pem().join('\n    2\t')],
  ['private-key', 'Private-Lines: 3\n§\nPrivate-MAC: 00', BODY.join('\n')],
];

const LOOK_ALIKES = [
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'id: 123e4567-e89b-42d3-a456-426614174000',
  '{"key": "123e4567-e89b-42d3-a456-426614174000"}',
  `"integrity": "sha512-${mixed(86)}=="`,
  `CACHE_KEY=${hex(40)}`,
  `passwordHash = "${hex(64)}"`,
  `PUBLIC_KEY=${mixed(44)}`,
  `nextPageToken: "${mixed(30)}"`,
  `ssh-ed25519 ${mixed(68)} ann@laptop`,
  pem('CERTIFICATE').join('\n'),
  pem('PUBLIC KEY').join('\n'),
  `pem.replace("${armour('BEGIN')}", "").replace("${armour('END')}", "")`,
  `It starts with ${armour('BEGIN')} and ends with ${armour('END')}.`,
  `${armour('BEGIN')}\n...\n${armour('END')}`,
  'val token = lexer.next()',
  'token = token',
  'token = "identifier"',
  'token: T1',
  'password: string',
  'password: string;',
  '  password: SecretStr',
  'fun login(password: String, token: Token? = null)',
  '  secret: Uint8Array',
  'self.password = password',
  'self.password=pw',
  'password = hashed',
  'password = password1',
  'user = {\n  password: digest\n}',
  '  password: newPassword,',
  'connect(password=pw, user=u)',
  'connect(\n  password=given,\n)',
  'password = os.environ["X"]',
  'password = getpass("Password: ")',
  'password = form.password2',
  'apiKey: process.env.KEY',
  'SECRET_KEY=settings.SECRET_KEY',
  'API_KEY = DEFAULT_KEY',
  'url = "a?password=" + password + "&b=" + b',
  'print("password:", password, "done")',
  'type={hidden ? "password" : "text"}',
  "typeof password === 'string'",
  'const fields = ["password", "email"]',
  'const ACCESS_TOKEN = "access_token"',
  'const API_KEY = "X-Api-Key"',
  'password: "Enter your password"',
  '"password": "Password"',
  'password = ""',
  '<input type="password" name="password">',
  '<password>${env.PASSWORD}</password>',
  'List<Token> tokens = new ArrayList<Token>();',
  'Token::Identifier(name)',
  'DB_PASSWORD=${DB_PASSWORD}',
  'DB_PASSWORD=$PASSWORD',
  'DB_PASSWORD="$(cat file)"',
  'DB_PASSWORD=%PASSWORD%',
  'DB_PASSWORD=\nDB_USER=app',
  'DB_PASSWORD=********',
  'DB_PASSWORD_FILE=/run/secrets/db',
  '${DB_PASSWORD:?missing}',
  'API_KEY=<your-key>',
  'API_KEY=your_api_key_here',
  'OPENAI_API_KEY=sk-...',
  `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`,
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'password: "{{ vault_password }}"',
  'id-token: write',
  'PRIVATE_KEY=./keys/app.pem',
  'max_tokens: 4096',
  'tokenizer = "bert"',
  'EOS_TOKEN="</s>"',
  '"registry-auth-token": "^5.0.1"',
  "credentials: 'include'",
  'PWD=/home/x',
  'OLDPWD=/home/x2',
  'secretName: tls',
  'sk-learn',
  'sk-learn-compatible-estimator-interface',
  'task-0123456789abcdef0123456789abcdef',
  'npm_config_registry',
  'mkdir -p a/b',
  'ssh -p 22 db',
  'mysql -u root -p app',
  'mysql -e "select 1" && mkdir -pv a',
  'docker run --name mysql -p3306:3306 mysql',
  'docker run -u 1000:1000 app',
  'docker login --password-stdin example.com',
  'curl -u "$USER:$PASSWORD" example.com',
  '  --password PASSWORD   the password',
  '  --token=<token>',
  'Use the --password flag.',
  'tool --password --verbose',
  'http://host:8080/a@b',
  'http://localhost:5173/@vite/client',
  'http://[::1]:8080/a@b',
  'git@github.com:org/x',
  'ssh://git@example.com:22/org/x',
  'postgres://app:${PASSWORD}@db/app',
  'postgres://user:password@host/db',
  'Authorization: Bearer $TOKEN',
  'Authorization: `Bearer ${token}`',
  'Authorization: Bearer YOUR_TOKEN',
  '"Authorization": "Bearer " + token',
  'the bearer of bad news',
  'Bearer authentication and Basic authentication',
  'Cookie: theme=dark',
  'Password: required',
  'The password is incorrect.',
  'Unexpected token: foo',
  "SyntaxError: Unexpected token '}'",
  'cat: /etc/passwd: Permission denied',
  'password authentication failed for user "app"',
  'tests: 12, pass: 12, fail: 0',
  '--- PASS: TestLogin2 (0.00s)',
  'UPDATE users SET password = ? WHERE id = $1',
  '    val token = paseSecret(key, "token pase")',
  'backend: "Backend", private_key: "_RSAPrivateKey"',
  'via the --username and --password options',
  'all columns identified by "aOrderBy"',
  'U_UNEXPECTED_TOKEN=0x10100,',
  '<a ACCESSKEY="P">',
  "CHANGE_PASSWORD = 'auth/changePassword'",
  "'password' => 'required|min:8',",
  "sed 's/PASSWORD=.*//' .env",
  'docker build --secret id=npm,src=a .',
  './gradlew token --token',
];

const prefixLines = (prefix: string, text: string) => prefix + text.replaceAll('\n', `\n${prefix}`);

describe('secrets', () => {
  it.each(TOKENS)('catches %s (%#) wherever it stands', (kind, token) => {
    for (const context of ['§', 'use § now.', '"a\\n§\\nb"', '-§', 'API_TOKEN=§', 'größe 😀 (§)']) {
      expect(redact(context.replace('§', token))).toBe(context.replace('§', `[redacted:${kind}]`));
    }
  });

  describe.each(IN_CONTEXT)('%s in %j (%#)', (kind, context, secret) => {
    const text = context.replace('§', () => secret);
    const expected = context.replace('§', `[redacted:${kind}]`);

    it('is caught, and nothing around it', () => {
      expect(redact(text)).toBe(expected);
      expect(redact(expected)).toBe(expected);
    });

    it('is caught in a diff', () => {
      for (const prefix of '+- ') expect(redact(prefixLines(prefix, text))).toBe(prefixLines(prefix, expected));
    });
  });

  it.each([
    '{"password":"§","a":"b"}',
    'A=1\nDB_PASSWORD=§\nB=2',
    'db:\n  password: §\n  port: 1',
    '{"key":"API_TOKEN","value":"§"}',
    'curl -H "Authorization: Bearer §" -u "a:§"',
  ])('catches %j inside JSON strings', (context) => {
    for (const text of [JSON.stringify(context), JSON.stringify(JSON.stringify(context))]) {
      expect(redact(text.replaceAll('§', 'swordfish')).replace(/\[redacted:[\w-]+\]/g, '§')).toBe(text);
    }
  });

  it('catches a token across the edge of a scanned chunk', () => {
    for (let offset = 65_530; offset < 65_540; offset++) {
      expect(redact(`${' '.repeat(offset)}ghp_${mixed(36)}`).trim()).toBe('[redacted:github-token]');
    }
  });
});

describe('look-alikes', () => {
  it.each(LOOK_ALIKES)('keeps %j', (text) => {
    for (const prefix of ['', '+', '-', ' ']) expect(redact(prefixLines(prefix, text))).toBe(prefixLines(prefix, text));
  });
});

describe('extra patterns', () => {
  it('are applied beside ours, each with its own groups', () => {
    const custom = createRedactor(['(a)\\1', '(b)\\1', '(?<=pin: )\\S+', 'z*']);
    expect(custom.redact('aa bb pin: 12 ok PGPASSWORD=hunter')).toBe(
      '[redacted:custom] [redacted:custom] pin: [redacted:custom] ok PGPASSWORD=[redacted:password]',
    );
  });

  it('never alter a marker', () => {
    expect(createRedactor(['redacted', '\\w+:\\S+', '\\]']).redact('[redacted:jwt], a')).toBe('[redacted:jwt], a');
    expect(createRedactor(['a.*z']).redact('a[redacted:jwt]z')).toBe(
      '[redacted:custom][redacted:jwt][redacted:custom]',
    );
  });

  it('are refused by position and cause, without being quoted', () => {
    expect(() => createRedactor(['a', 'hunter/gm: x('])).toThrow(
      new UserError('Redaction pattern 2 is not a valid regular expression: Unterminated group'),
    );
  });

  it('change the id of the rules', () => {
    const ids = [[], ['a'], ['b'], ['a', 'b'], ['a,b']].map((patterns) => createRedactor(patterns).rulesId);
    expect(new Set(ids).size).toBe(ids.length);
    expect(createRedactor().rulesId).toBe(ids[0]);
  });
});

describe('any text', () => {
  const piece = fc.oneof(
    fc.constantFrom(...TOKENS.map(([, token]) => token)),
    fc.constantFrom(...IN_CONTEXT.flatMap(([, context, secret]) => [...context.split('§'), secret])),
    fc.constantFrom(...LOOK_ALIKES),
    fc.constantFrom(' ', '\n', '"', "'", '\\', '=', ':', '@', '[redacted:old]', '[redacted:', ']'),
    fc.string({ maxLength: 4 }),
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));

  it.each([[[]], [['red', 'sword\\w+', '\\d{3}', '(?<=: )\\S+']]])('is final once redacted, with %j', (patterns) => {
    const redactor = createRedactor(patterns);
    fc.assert(
      fc.property(text, (input) => {
        const once = redactor.redact(input);
        expect(redactor.redact(once)).toBe(once);
        expect(once.split('[redacted:old]').length).toBe(input.split('[redacted:old]').length);
      }),
      { numRuns: 2000 },
    );
  });

  it.each(['a', ' ', '"', 'eyJ', 'eyJ-', '://', 'sk-', '-----BEGIN ', `${armour('BEGIN')}\n`, 'token=$', 'bearer a/'])(
    'survives a megabyte of %j',
    (unit) => {
      const input = unit.repeat(2 ** 20 / unit.length);
      expect(redact(input) === input).toBe(true);
    },
  );

  it('does not take the quote before a marker for the end of a string', () => {
    const once = redact('password="'.repeat(100));
    expect(redact(once)).toBe(once);
  });

  it('survives a megabyte of assignments', () => {
    expect(redact(`${'password='.repeat(2 ** 17)} PGPASSWORD=hunter`)).toMatch(/ PGPASSWORD=\[redacted:password\]$/);
  });

  it.each(['ghp_', 'API_TOKEN=', 'Authorization: Bearer ', `${armour('BEGIN')}\n`])(
    'takes 5 MB after %j whole',
    (start) => {
      expect(redact(start + mixed(50).repeat(100_000)).length).toBeLessThan(60);
    },
  );

  it('finds a secret at the end of a minified 5 MB line', () => {
    const code = 'function(e){return e.token=t.key,{password:e.pw,url:"http://a/b"}};'.repeat(75_000);
    expect(redact(`${code}a={password:"swordfish"}`) === `${code}a={password:"[redacted:password]"}`).toBe(true);
  });
});
