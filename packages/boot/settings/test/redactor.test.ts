import { extractEnvFileSecrets, RedactionStream, Redactor } from '@dsh/settings'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'

const TOKEN = 'Zx81kPq0Lm27VbN4tR5w'
const PEM_LINES = [
  'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj',
  'MzEfYyjiWA4R4/M2bS1GB4t7NXp98C3S',
  'Zg==',
]
const formatPem = (lines: string[], separator: string): string =>
  ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----'].join(separator)

function createRedactor(envText: string, fileName = '.env'): Redactor {
  const redactor = new Redactor()
  for (const [name, secret] of extractEnvFileSecrets(fileName, envText)) redactor.addNamed(name, secret)
  return redactor
}

/** Redacts `text` with the secrets of `envText`, and abbreviates each placeholder to `*`. */
const redactEnvSecrets = (envText: string, text = envText, fileName?: string): string =>
  createRedactor(envText, fileName)
    .redact(text)
    .replaceAll(/\[redacted:\w{8}\]/g, '*')

test.each([
  [`\uFEFFAPI_KEY=${TOKEN}\r\nPORT=8080\r\n`, '\uFEFFAPI_KEY=*\r\nPORT=8080\r\n'],
  ['export DB_PASSWORD="two words!" # production', 'export DB_PASSWORD="*" # production'],
  ["SMTP_PASS = 'hunter2'", "SMTP_PASS = '*'"],
  ['DB_PASSWORD=abc#def9', 'DB_PASSWORD=*'],
  ['DB_PASSWORD="ab\\"cd9!x"', 'DB_PASSWORD="*"'],
  ['AWS_ACCESS_KEY_ID=AKIAIOSFODNNEXAMPLEX', 'AWS_ACCESS_KEY_ID=*'],
  ['API_URL=https://api.invalid/?token=sesame', 'API_URL=https://api.invalid/?token=*'],
  ['DB_PASSWORD=${DB_PASSWORD:-Fallb4ck}', 'DB_PASSWORD=${DB_PASSWORD:-*}'],
  ['DATABASE=root:Go0dPw77x@tcp(db:3306)/app', 'DATABASE=root:*@tcp(db:3306)/app'],
  ['DB=jdbc:oracle:thin:scott/T1gerPw9@db:1521:xe', 'DB=jdbc:oracle:thin:scott/*@db:1521:xe'],
  [`AZURE_STORAGE_KEY=${TOKEN}==`, 'AZURE_STORAGE_KEY=*'],
  ['SESSION_COOKIE=sid=a81Kx', 'SESSION_COOKIE=*'],
  ['# password: hunter2', '# password: *'],
  ['PIN_SECRET=1234', 'PIN_SECRET=*'],
  [`# OLD_TOKEN=${TOKEN}`, '# OLD_TOKEN=*'],
  ['API_KEY=first-1a\nAPI_KEY=second-2b', 'API_KEY=*\nAPI_KEY=*'],
  [`STRIPE=sk_live_${TOKEN}`, 'STRIPE=*'],
  ['DATABASE_URL=postgres://app:p@ss/w0rd@db.invalid/app', 'DATABASE_URL=postgres://app:*@db.invalid/app'],
  ['DATABASE_URL=postgres://postgres:postgres@db/postgres', 'DATABASE_URL=postgres://postgres:*@db/postgres'],
  ['REDIS_URL=redis://:hunter2@cache:6379', 'REDIS_URL=redis://:*@cache:6379'],
  ['JDBC_URL=jdbc:mysql://db/app?user=app&password=hunter2', 'JDBC_URL=jdbc:mysql://db/app?user=app&password=*'],
  ['CONNECTION=Server=db;Password=hunter2;Port=1', 'CONNECTION=Server=db;Password=*;Port=1'],
  [`SLACK_WEBHOOK=https://hooks.invalid/T01/${TOKEN}`, 'SLACK_WEBHOOK=https://hooks.invalid/T01/*'],
  [`PRIVATE_KEY="${formatPem(PEM_LINES, '\r\n')}"`, `PRIVATE_KEY="${formatPem(['*', '*', '*'], '\r\n')}"`],
  [`SIGNING="${formatPem(PEM_LINES, '\\n')}"`, `SIGNING="${formatPem(['*', '*', '*'], '\\n')}"`],
  [`PRIVATE_KEY=${formatPem(PEM_LINES, '\n')}`, `PRIVATE_KEY=${formatPem(['*', '*', '*'], '\n')}`],
  [`CREDENTIALS={"type":"service_account","secret":"${TOKEN}"}`, 'CREDENTIALS={"type":"service_account","secret":"*"}'],
])('redacts the secret in %j', (envText, expected) => {
  expect(redactEnvSecrets(envText)).toBe(expected)
})

test.each([
  'PORT=8080',
  'TOKEN_STORAGE=localStorage',
  'PARTITION_KEY=tenantId',
  'CACHE_KEY=user_sessions',
  'SESSION_COOKIE=connect.sid',
  'MAX_TOKEN=8192',
  'SSL_KEY=certs/server.key',
  'TLS_KEY=/etc/ssl/private/server2024.key',
  'GOOGLE_APPLICATION_CREDENTIALS=service-account.json',
  'IMAGE_TAG=3f2a9c1d8e7b6a5f4c3d2e1f0a9b8c7d6e5f4a3b',
  '# Token: create one in the dashboard',
  '# Format: KEY=value',
  'MONGO_URL=mongodb://db/app?authMechanism=SCRAM-SHA-256',
  'FLAGS=--env=staging-eu-west-1',
  // These took exponential time with ambiguous patterns.
  `LABEL=${'a_'.repeat(60)}!`,
  `BANNER="${'\\n'.repeat(60)}`,
  'NODE_ENV=production',
  'DB_HOST=ep-cool-a1b2c3d4e5f6g7h8i9.db.invalid',
  'AUTH_TOKEN_URL=https://login.invalid:8443/oauth/token',
  'USE_TOKEN=true',
  'ACCESS_TOKEN_TTL=3600',
  'TLS_KEY=./certs/server.key',
  'API_KEY=your-api-key-here',
  'API_KEY= # from the dashboard',
  'DATABASE_URL=postgres://app:${DB_PASSWORD}@db/app',
  'MODEL=claude-sonnet-4-5-20250929',
])('leaves %s readable', (envText) => {
  expect(redactEnvSecrets(envText)).toBe(envText)
})

test('in a template, redacts only a real key', () => {
  const template = `DB_PASSWORD=changeme123\nAPI_KEY=sk-example\nTOKEN=${TOKEN}`
  expect(redactEnvSecrets(template, template, '.env.example')).toBe(template.replace(TOKEN, '*'))
})

test('redacts a weak password only where it is the password', () => {
  const source = "import postgres from 'postgres'\nimage: postgres:17\nDB_USER=postgres\n"
  expect(redactEnvSecrets('DB_PASSWORD=postgres', `${source}password: 'postgres'`)).toBe(`${source}password: '*'`)
})

test.each(['const token = admin', 'login({ token: admin })', 'login(password=admin, retry=1)', 'bypass: admin'])(
  'leaves an identifier that equals a weak password readable in %s',
  (source) => {
    expect(redactEnvSecrets('DB_PASSWORD=admin', source)).toBe(source)
  },
)

test('leaves the public prefix of a key readable', () => {
  const text = 'Keys start with sk-proj- or sk-ant-api03-.'
  expect(redactEnvSecrets(`A_KEY=sk-proj-${TOKEN}\nB_KEY=sk-ant-api03-${TOKEN}`, text)).toBe(text)
})

test.each([
  ['x correct-ho… [line cut]', 'x *… [line cut]'],
  ['corr\n[20 bytes cut here]\naple!', '*\n[20 bytes cut here]\n*'],
  [`A_KEY=${TOKEN.slice(0, 10)}\n${TOKEN.slice(10)}`, 'A_KEY=*\n*'],
])('redacts the fragments in %j', (text, expected) => {
  expect(redactEnvSecrets(`A_KEY=${TOKEN}\nPASSWORD=correct-horse-staple!`, text)).toBe(expected)
})

test('a placeholder of another source is unresolved, and a literal one is not', () => {
  const redactor = new Redactor().add(TOKEN)
  const placeholder = redactor.redact(TOKEN)
  expect(redactor.restore(placeholder, 'PORT=80').unresolved).toEqual([placeholder])
  expect(redactor.restore(placeholder, `See ${placeholder}.`)).toEqual({ text: placeholder, unresolved: [] })
})

const secretArbitrary = fc.oneof(
  fc.stringMatching(/^[A-Za-z][A-Za-z0-9+/_-]{6,40}[0-9][A-Z]$/),
  fc.constantFrom('postgres', 'swordfish', '31337'),
)
/** A `.env` file, followed by text that repeats its strong secrets. */
const documentArbitrary = fc
  .array(fc.tuple(secretArbitrary, fc.stringMatching(/^[ .,\n:=é]{0,8}$/)), { minLength: 1, maxLength: 5 })
  .map((entries) => {
    const envText = entries.map(([secret], index) => `PASSWORD_${index}=${secret}\n`).join('')
    const repeated = entries.filter(([secret]) => /[A-Z]$/.test(secret)).flat()
    return {
      redactor: createRedactor(envText),
      secrets: entries.map(([secret]) => secret),
      text: envText + repeated.join(''),
    }
  })

test('no secret survives redaction under any chunking', async () => {
  const sizesArbitrary = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 })
  await fc.assert(
    fc.property(documentArbitrary, sizesArbitrary, ({ redactor, secrets, text }, chunkSizes) => {
      const stream = new RedactionStream(redactor)
      let output = ''
      for (let offset = 0, index = 0; offset < text.length; index++) {
        const end = offset + chunkSizes[index % chunkSizes.length]!
        output += stream.push(text.slice(offset, end), end >= text.length)
        offset = end
      }
      expect(secrets.filter((secret) => output.includes(secret))).toEqual([])
      expect(output.replaceAll(/\[redacted:\w{8}\]|PASSWORD_\d/g, '')).toMatch(/^[ .,\n:=é]*$/)
    }),
    { seed: 14, numRuns: 300 },
  )
})

test('live output never displays a prefix of a secret', () => {
  const redactor = new Redactor().add(TOKEN)
  for (let length = 0; length < TOKEN.length; length++)
    expect(redactor.redactIncomplete(`key: ${TOKEN.slice(0, length)}`)).toBe('key: ')
})

test('restoring redacted text is the identity', async () => {
  await fc.assert(
    fc.property(documentArbitrary, fc.string(), ({ redactor, text }, suffix) => {
      const source = `${text}${suffix}[redacted:00000000]`
      expect(redactor.restore(redactor.redact(source), source)).toEqual({ text: source, unresolved: [] })
    }),
    { seed: 14, numRuns: 300 },
  )
})
