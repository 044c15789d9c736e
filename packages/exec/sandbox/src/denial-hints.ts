import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { getAccess } from './access.ts'
import type { Policy } from './definition.ts'
import { isInside } from './paths.ts'

const FULL_ACCESS = 'sandbox_permissions: danger-full-access'

/** These match error messages rather than bare error names, which also occur in source code that a command prints. */
const WRITE_ERROR =
  /^.*(: Read-only file system|\] Read-only file system|\(os error 30\)|: Device or resource busy|EBUSY: ).*$/gim
const NETWORK_ERROR = /network is unreachable|could not resolve|name resolution|ENETUNREACH|EAI_AGAIN|ENOTFOUND/i
const SIGNING_ERROR =
  /gpg failed to sign|gpg: .*No secret key|Couldn't (load public key|get agent socket)|fatal: failed to write commit object|unable to sign the tag/
const AUTHENTICATION_ERROR =
  /Permission denied \(publickey|Host key verification failed|could not read Username|Unable to locate credentials|gh auth login|code (E401|ENEEDAUTH)|401 (Unauthorized|Client Error)/

/** Explains the denials that a sandboxed command's text and output show, each with its remedy. */
export function listDenialHints(policy: Policy, command: string, output: string): string[] {
  if (policy.mode === 'danger-full-access') return []
  const hints = [...getWriteHints(policy, output), ...getHiddenPathHints(policy, `${command}\n${output}`)]
  if (SIGNING_ERROR.test(output))
    hints.push(
      `signing keys and their agents are hidden. To sign, repeat with ${FULL_ACCESS}. Do not disable signing unless the user agrees.`,
    )
  if (AUTHENTICATION_ERROR.test(output))
    hints.push(
      `the user's credentials are hidden, including the tokens in files such as ~/.npmrc. If they are required, repeat with ${FULL_ACCESS}.`,
    )
  return hints.map((hint) => `Sandbox: ${hint}`)
}

/** For a failed command whose connections the proxy did not report. */
export function listNetworkHints({ mode, network }: Policy, output: string): string[] {
  if (mode === 'danger-full-access' || network || !NETWORK_ERROR.test(output)) return []
  return [
    'The sandbox may have blocked this connection. If the task requires it, repeat with sandbox_permissions: network.',
  ]
}

function getWriteHints({ mode }: Policy, output: string): string[] {
  const hints = (output.match(WRITE_ERROR) ?? []).map((line) => {
    if (mode === 'read-only')
      return 'the mode is read-only. Write to $TMPDIR, or repeat with sandbox_permissions: workspace-write.'
    if (/\.git\b/.test(line) && /hooks|config|busy/i.test(line))
      return `git's hooks are read-only, and a repository cannot be moved or deleted. That requires ${FULL_ACCESS}.`
    if (/(^|[\s'"‘])\/tmp\//.test(line))
      return 'files that were in /tmp before this session are read-only. Use another name or $TMPDIR, or repeat with writable_dir.'
    return 'a write to a read-only path failed, so the command may be incomplete. If the task requires it, repeat with writable_dir.'
  })
  return [...new Set(hints)]
}

function getHiddenPathHints(policy: Policy, text: string): string[] {
  const home = homedir()
  const { filtered, exempt } = getAccess(policy)
  const expandedText = text.replaceAll(/(~|\$HOME"?|\$\{HOME\}"?)(?=\/)/g, () => home)
  const mentionedPaths = exempt.reduce((remaining, directory) => remaining.replaceAll(directory, ''), expandedText)
  const isMentioned = (path: string): boolean =>
    mentionedPaths.includes(path) && new RegExp(`${RegExp.escape(path)}(?![\\w.-])`).test(mentionedPaths)
  const paths = getAccess(policy).hidden.filter((path) => isMentioned(path) && existsSync(path))
  return paths
    .filter((path) => !paths.some((other) => other !== path && isInside(path, other)))
    .map((path) =>
      filtered.includes(path)
        ? `the secrets in ${path} are hidden, and the file is read-only. Full access to it requires ${FULL_ACCESS}.`
        : `${path} exists, but is hidden. Access requires ${FULL_ACCESS}.`,
    )
}
