import { ProcessShell } from './process-shell.ts'

// Node's stdio streams are sockets, which Linux cannot open as /dev/stdout. Pipes require two more processes.
const STDIO_PATH = /\/dev\/std(out|err)/
const PIPE_PRELUDE = 'exec > >(cat) 2> >(cat >&2); '

export default class BashShell extends ProcessShell {
  protected createArgv(command: string): string[] {
    // Without --norc, bash treats a socket on stdin as a remote login and reads ~/.bashrc.
    return ['bash', '--norc', '-c', STDIO_PATH.test(command) ? PIPE_PRELUDE + command : command]
  }
}
