import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import { expect, onTestFinished } from 'vitest'

const SSHD = '/usr/sbin/sshd'

export const lacksSshd = !existsSync(SSHD) && !process.env.CI
if (lacksSshd) process.stderr.write(`Skipping the tests of remote execution: there is no ${SSHD}.\n`)

/** Starts a loopback sshd for one test. Logins use a temporary home directory and print a banner. */
export async function startSshd(files = {}, { path = process.env.PATH } = {}) {
  const directory = createTempDirectory({}, '/var/tmp')
  const home = createTempDirectory({ 'project/.keep': '', ...files }, '/var/tmp')
  const getPath = (name) => join(directory, name)
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', getPath(key)])
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')

  const writeLines = (name, ...lines) => writeFileSync(getPath(name), `${lines.join('\n')}\n`)
  writeLines('known_hosts', `[127.0.0.1]:${port} ${readFileSync(getPath('host.pub'), 'utf8')}`)
  writeLines('login', 'echo Welcome', `export HOME=${home} PATH='${path}'`, 'cd && eval "$SSH_ORIGINAL_COMMAND"')
  const server = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${getPath('host')}`,
    `AuthorizedKeysFile ${getPath('user.pub')}`,
  ]
  writeLines(
    'sshd_config',
    ...server,
    'StrictModes no',
    'PidFile none',
    'PasswordAuthentication no',
    'AcceptEnv *',
    `ForceCommand sh ${getPath('login')}`,
  )
  const client = [`Port ${port}`, `IdentityFile ${getPath('user')}`, `UserKnownHostsFile ${getPath('known_hosts')}`]
  writeLines('ssh_config', 'Host box', 'HostName 127.0.0.1', ...client, 'IdentitiesOnly yes', 'SendEnv *')
  // As root, sshd requires this directory.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true })

  const sshd = spawn(SSHD, ['-D', '-e', '-f', getPath('sshd_config')])
  let log = ''
  sshd.stderr.on('data', (part) => (log += part))
  onTestFinished(() => void sshd.kill())
  await expect.poll(() => log).toContain('Server listening')
  return {
    home,
    config: { host: 'box', cwd: '~/project', node: process.execPath, args: ['-F', getPath('ssh_config')] },
    countLogins: () => log.split('Accepted publickey').length - 1,
    deleteHostKey: () => writeLines('known_hosts'),
  }
}
