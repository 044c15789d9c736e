import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { matchCommand, suggestCommandRules } from '../src/rules/command-matcher.ts'
import { findPathRule } from '../src/rules/path-patterns.ts'
import { matchesCommand, matchesHost, matchesTool, parseRule } from '../src/rules/syntax.ts'
import { readTerminalInput } from '../src/rules/terminal-input.ts'

const anchors = { root: '/project', relative: ['/project/app'], home: '/home/user' }

const createRule = (effect, rule) => ({ effect, rule, scope: 'user', source: 'test', anchors, ...parseRule(rule) })
const quoteWord = (text) => `'${text.replaceAll("'", String.raw`'\''`)}'`

function assertProperty(...args) {
  void fc.assert(fc.property(...args), { seed: 17, numRuns: 300 })
}

function getEffect(permissions, command) {
  const rules = Object.entries(permissions).flatMap(([effect, texts]) => texts.map((text) => createRule(effect, text)))
  const decision = matchCommand(rules, command, { cwd: '/project/app' })
  return decision?.uncertainty ? 'ask' : decision?.rule.effect
}

const prefixes = fc.array(
  fc.constantFrom('env A=1', 'sudo -u root', 'timeout -s KILL 5', 'nice -n 3', 'nohup', 'xargs -n1', '/usr/bin/env -i'),
  { maxLength: 3 },
)
const compounds = fc.array(
  fc.constantFrom(
    (script) => `true && ${script}`,
    (script) => `${script} | cat`,
    (script) => `echo a\n${script}`,
    (script) => `( ${script} )`,
    (script) => `echo "$( ${script} )"`,
    (script) => `cat <( ${script} )`,
    (script) => `if true; then ${script}; fi`,
    (script) => `for x in 1; do ${script}; done`,
    (script) => `f() { ${script}; }`,
    (script) => `bash -lc ${quoteWord(script)}`,
    (script) => `eval ${quoteWord(script)}`,
    (script) => `sh <<< ${quoteWord(script)}`,
  ),
  { maxLength: 4 },
)
const nestCommand = (command, wrappers, contexts) =>
  contexts.reduce((script, wrap) => wrap(script), [...wrappers, command].join(' '))

describe('deny rules for commands', () => {
  const permissions = { deny: ['Bash(git reset --hard:*)'] }

  test('a denied command is denied in any nesting and spelling', () => {
    const spellings = fc.constantFrom(
      'git reset --hard',
      '/usr/bin/git reset --hard HEAD~1',
      String.raw`"g"i\t  're'set $'--h\x61rd'`,
      'git -C . --no-pager reset --hard',
      'git reset \\\n --hard',
    )
    assertProperty(spellings, prefixes, compounds, (...parts) => {
      expect(getEffect({ ...permissions, allow: ['Bash'] }, nestCommand(...parts))).toBe('deny')
    })
  })

  test('an unrelated command is unaffected in any nesting', () => {
    const commands = fc.constantFrom('git status', 'echo git reset --hard', 'git commit -m "$message"', 'ls *.ts')
    assertProperty(commands, prefixes, compounds, (...parts) => {
      expect(getEffect(permissions, nestCommand(...parts))).toBeUndefined()
    })
  })

  test('arbitrary text never throws', () => {
    const text = fc.string({
      unit: fc.constantFrom(...'ab $(){}[]<>|&;\'"`\\\n=*#'.split(''), 'env ', 'sh -c ', 'git ', 'cat '),
    })
    assertProperty(text, (command) => {
      expect([undefined, 'ask']).toContain(getEffect({ deny: [...permissions.deny, 'Read(.env)'] }, command))
    })
  })

  test.each([
    'X=1 git reset --hard',
    'find . -exec git reset --hard \\;',
    "bash <<'END'\ngit reset --hard\nEND",
    'cat <<END\n$(git reset --hard)\nEND',
    'echo `git reset --hard`',
    'x=${y:-$(git reset --hard)}',
    "trap 'git reset --hard' EXIT",
    'sudo --user root git reset --hard',
    'time git reset --hard',
    '"$PREFIX/git" reset --hard',
  ])('%j is denied', (command) => expect(getEffect(permissions, command)).toBe('deny'))

  test.each([
    '$program reset --hard',
    'git $subcommand --hard',
    'git {reset,--hard}',
    'git rese? --hard',
    'echo --hard | xargs git reset',
    'echo reset | xargs -I@ git @ --hard',
    'cat script | sh',
    'eval "$script"',
    'source <(cat script)',
    'alias g=git',
    'git -c alias.r=reset r --hard',
    'echo "unterminated',
  ])('%j needs approval', (command) => expect(getEffect(permissions, command)).toBe('ask'))

  test.each(['echo x > ../dist/a', 'cat .env', 'cd sub && grep x < .env', 'echo x >> .env'])(
    '%j is denied by a path rule',
    (command) => expect(getEffect({ deny: ['Edit(/dist/**)', 'Read(.env)'] }, command)).toBe('deny'),
  )
})

describe('allow rules for commands', () => {
  const permissions = { allow: ['Bash(npm test:*)', 'Bash(find *)', 'Bash(git commit -m "a b")', 'Edit(./out/**)'] }

  test.each([
    'npm test',
    'CI=1 timeout 5 npm test -- a 2>&1 | tail -n 5',
    'cd sub && npm test > /dev/null',
    'npm test > out/log',
    'git commit -m "a b"',
  ])('%j is allowed', (command) => expect(getEffect(permissions, command)).toBe('allow'))

  test.each([
    'npm testing',
    'sudo npm test',
    './npm test',
    'PATH=. npm test',
    'PATH=.; npm test',
    'npm test > log',
    'npm test && cat ~/.ssh/id_rsa',
    'cd /other && npm test',
    'find . -delete',
    'echo a',
  ])('%j is not allowed', (command) => expect(getEffect(permissions, command)).toBeUndefined())

  test('one part without a rule prevents the match', () => {
    assertProperty(prefixes, compounds, (...parts) => {
      expect(getEffect(permissions, `npm test; ${nestCommand('make', ...parts)}`)).toBeUndefined()
    })
  })

  test('the suggested rules allow their command', () => {
    const commands = fc.constantFrom('git push origin', 'npm run build', 'rm -r a', 'A=1 make', 'node -e "1"', 'pwd')
    assertProperty(commands, prefixes, compounds, (...parts) => {
      const command = nestCommand(...parts)
      expect(getEffect({ allow: suggestCommandRules(command, '/project/app') }, command)).toBe('allow')
    })
  })

  test('a suggestion names the subcommand, and never a bare interpreter', () => {
    expect(suggestCommandRules('git push origin && python3 x.py | tail', '/project')).toEqual([
      'Bash(git push:*)',
      'Bash(python3 x.py)',
    ])
  })
})

test('a wildcard matches like the equivalent regular expression', () => {
  const createText = (characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 7 })
  assertProperty(createText('ab*'), createText('ab '), (pattern, command) => {
    expect(matchesCommand(pattern, command)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(command))
  })
})

test.each([
  ['deny', '.env', '/project/app/a/b/.env', true],
  ['deny', './.env', '/project/app/a/.env', false],
  ['deny', './.env.*', '/project/app/.env.local', true],
  ['deny', 'secrets/**', '/project/app/a/secrets/key', true],
  ['allow', 'secrets/**', '/project/app/a/secrets/key', false],
  ['allow', 'secrets/**', '/project/app/secrets/a/key', true],
  ['deny', '/docs/*.md', '/project/docs/a.md', true],
  ['deny', '/docs/*.md', '/project/docs/a/b.md', false],
  ['deny', '//etc/**/*.pem', '/etc/a/b/c.pem', true],
  ['deny', '~/notes', '/home/user/notes/a', true],
  ['deny', '~/notes', '/home/user/notes2', false],
  ['deny', '../lib/', '/project/lib/a', true],
  ['deny', 'prive\u0301.txt', '/project/app/priv\u00E9.txt', true],
  ['deny', '**', '/project/app/a', true],
])('%s Read(%s) on %s matches: %s', (effect, pattern, path, expected) => {
  expect(!!findPathRule([createRule(effect, `Read(${pattern})`)], 'read', [path])).toBe(expected)
})

test('allow needs both a link and its target to match, and deny needs either', () => {
  const paths = ['/project/app/out/link', '/etc/target']
  const effects = ['allow', 'deny'].filter((effect) =>
    findPathRule([createRule(effect, 'Edit(out/**)')], 'edit', paths),
  )
  expect(effects).toEqual(['deny'])
})

test.each([
  ['a.com', 'A.com.', undefined, true],
  ['a.com', 'b.a.com', undefined, false],
  ['*.a.com', 'b.a.com', undefined, true],
  ['*.a.com', 'a.com', undefined, false],
  ['localhost:80', 'localhost', 81, false],
  ['[::1]:80', '::1', 80, true],
])('domain:%s on %s port %s matches: %s', (domain, host, port, expected) => {
  expect(matchesHost(parseRule(`WebFetch(domain:${domain})`), host, port)).toBe(expected)
})

test.each([
  ['mcp__git', 'mcp__git__log', true],
  ['mcp__git__*', 'mcp__git__log', true],
  ['mcp__git', 'mcp__github__log', false],
  ['WebSearch', 'web_search', true],
  ['Edit', 'write', true],
  ['Task', 'subagent', true],
  ['Bash(ls)', 'bash', false],
])('%s on the tool %s matches: %s', (rule, name, expected) => expect(matchesTool(parseRule(rule), name)).toBe(expected))

test('terminal input is reassembled wherever it is split', () => {
  const line = 'git reset --hard'
  assertProperty(fc.nat(line.length), (index) => {
    const { pendingText } = readTerminalInput('', `ls\n${line.slice(0, index)}`, [])
    expect(readTerminalInput(pendingText, line.slice(index), ['enter']).command).toBe(`${line}\n`)
  })
})
