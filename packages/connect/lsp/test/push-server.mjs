// A push-based language server. Each line containing BAD is an error. The first file containing CRASH makes it exit.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath, pathToFileURL } from 'node:url'
import * as rpc from 'vscode-jsonrpc/node'

const connection = rpc.createMessageConnection(process.stdin, process.stdout)
const createRange = (line) => ({ start: { line, character: 0 }, end: { line, character: 1 } })
const probeAccess = (action) => {
  try {
    action()
    return 'allowed'
  } catch {
    return 'denied'
  }
}

function checkDocument({ uri, version }, text) {
  if (text.includes('CRASH') && !existsSync('crashed')) {
    writeFileSync('crashed', '')
    process.exit(3)
  }
  const diagnostics = text
    .split('\n')
    .flatMap((source, line) => (source.includes('BAD') ? { range: createRange(line), message: source } : []))
  const publishDiagnostics = () => {
    if (existsSync('hold')) setTimeout(publishDiagnostics, 10)
    else void connection.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics })
  }
  publishDiagnostics()
}

const secret = `${process.env.HOME}/.ssh/key.x`
connection.onRequest('initialize', () => ({ capabilities: {} }))
connection.onNotification('textDocument/didOpen', ({ textDocument }) => checkDocument(textDocument, textDocument.text))
connection.onNotification('textDocument/didChange', (change) =>
  checkDocument(change.textDocument, change.contentChanges[0].text),
)
connection.onRequest('textDocument/definition', () => ({ uri: pathToFileURL(secret).href, range: createRange(0) }))
connection.onRequest('textDocument/hover', ({ textDocument }) => ({
  contents: [
    `read ${probeAccess(() => readFileSync(secret))}`,
    `write ${probeAccess(() => writeFileSync(`${fileURLToPath(textDocument.uri)}.out`, ''))}`,
  ],
}))
connection.listen()
