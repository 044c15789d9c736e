// `npm run smoke`: a portable check that dsh installs, builds and runs a scripted task. The full suite needs Linux.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ensureBuilt } from './ensure-built.js'

const DSH_BIN = join(import.meta.dirname, '../apps/cli/bin/dsh.js')
const IS_WINDOWS = process.platform === 'win32'
const SCRIPT = [
  { calls: [{ name: 'grep', args: { pattern: 'before' } }] },
  { expect: 'note.txt', calls: [{ name: 'read', args: { file_path: 'note.txt' } }] },
  { calls: [{ name: 'edit', args: { file_path: 'note.txt', old_string: 'before', new_string: 'after' } }] },
  { calls: [{ name: IS_WINDOWS ? 'pwsh' : 'bash', args: { command: 'node -p "6 * 7"' } }] },
  { expect: '42', text: 'Done.' },
]

ensureBuilt()
using root = mkdtempDisposableSync(join(tmpdir(), 'dsh-smoke-'))
const cwd = join(root.path, 'work')
mkdirSync(cwd)
writeFileSync(join(cwd, 'note.txt'), 'before\r\n')
writeFileSync(join(root.path, 'script.yml'), JSON.stringify(SCRIPT))

function runDsh(...args) {
  const env = { ...process.env, DSH_HOME: join(root.path, 'home') }
  return execFileSync(process.execPath, [DSH_BIN, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
  })
}

assert.match(runDsh('--version'), /^\d+\.\d+\.\d+/)
assert.match(runDsh('--profile', 'headless', '--dump-config'), /id: agent-loop/)
// Windows has no sandbox, so a command there needs full access.
const permission = IS_WINDOWS ? 'danger-full-access' : 'workspace-write'
const task = ['--model', 'replay/../script.yml', '--permission', permission, 'Edit the note']
assert.equal(runDsh('--profile', 'headless', ...task), 'Done.\n')
assert.equal(readFileSync(join(cwd, 'note.txt'), 'utf8'), 'after\r\n')
assert.match(runDsh('sessions', 'list'), /Edit the note/)
console.log('The smoke test passed.')
